//! The folder that `compare` fills.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::measure::compare::flip;
use crate::measure::output::{UNLESS_FORCED, check_unused, remove_earlier};
use crate::{Error, Picture, Result};

const FIGURES: &str = "compare.json";
const PICTURES: [&str; 3] = ["a.png", "b.png", "reference.png"];
/// The FLIP maps, with the two pictures of each.
const MAPS: [(&str, usize, usize); 3] = [("flip.png", 0, 1), ("flip-a.png", 0, 2), ("flip-b.png", 1, 2)];

pub struct Files(PathBuf);

impl Files {
    /// Refuses a folder that holds one of the files, unless that is to be replaced and is none of the inputs.
    pub fn new(folder: &Path, replace: bool, inputs: &[&Path]) -> Result<Self> {
        let files = Self(folder.into());
        let is_input =
            |file: &PathBuf| inputs.iter().any(|input| input.canonicalize().ok() == file.canonicalize().ok());
        check_unused(folder, files.all().filter(is_input), "it is being compared, so name another folder")?;
        check_unused(folder, files.all().filter(|_| !replace), UNLESS_FORCED)?;
        Ok(files)
    }

    fn all(&self) -> impl Iterator<Item = PathBuf> {
        [FIGURES].into_iter().chain(PICTURES).chain(MAPS.map(|(name, ..)| name)).map(|name| self.0.join(name))
    }

    /// Writes the colours that were compared, opaque. An earlier comparison goes whole.
    pub fn write(&self, json: &str, pictures: &[Picture]) -> Result<()> {
        std::fs::create_dir_all(&self.0).map_err(|cause| Error::in_file(&self.0, cause))?;
        remove_earlier(self.all())?;
        self.create(FIGURES, |file| file.write_all(json.as_bytes()))?;
        let maps = MAPS.into_iter().filter_map(|(name, a, b)| {
            Some((
                name,
                flip(pictures.get(a)?, pictures.get(b).filter(|other| other.size == pictures[a].size)?)
                    .picture(),
            ))
        });
        let mut all = PICTURES.into_iter().zip(pictures.iter().cloned()).chain(maps);
        all.try_for_each(|(name, picture)| self.create(name, |file| picture.write_png(file, Some([0.0; 3]))))
    }

    fn create(
        &self,
        name: &str,
        fill: impl FnOnce(&mut BufWriter<File>) -> std::io::Result<()>,
    ) -> Result<()> {
        let path = self.0.join(name);
        let written = File::create_new(&path)
            .map(BufWriter::new)
            .and_then(|mut file| fill(&mut file).and(file.flush()));
        written.map_err(|cause| Error::in_file(&path, cause))
    }
}
