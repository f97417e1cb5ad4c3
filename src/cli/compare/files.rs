//! The folder that `compare` fills.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::files::{is_same, write_atomically};
use crate::measure::compare::flip;
use crate::measure::output::{UNLESS_FORCED, check_unused, make_folder, remove_earlier};
use crate::{Picture, Result};

const FIGURES: &str = "compare.json";
const PICTURES: [&str; 3] = ["a.png", "b.png", "reference.png"];
/// The FLIP maps, with the two pictures of each.
const MAPS: [(&str, usize, usize); 3] = [("flip.png", 0, 1), ("flip-a.png", 0, 2), ("flip-b.png", 1, 2)];

pub struct Files(PathBuf);

impl Files {
    /// Refuses a folder that holds one of the files, unless that is to be replaced and is none of the inputs.
    pub fn new(folder: &Path, replace: bool, inputs: &[&Path]) -> Result<Self> {
        let files = Self(folder.into());
        let is_input = |file: &PathBuf| inputs.iter().any(|input| is_same(input, file));
        check_unused(folder, files.all().filter(is_input), "it is being compared, so name another folder")?;
        check_unused(folder, files.all().filter(|_| !replace), UNLESS_FORCED)?;
        Ok(files)
    }

    fn all(&self) -> impl Iterator<Item = PathBuf> {
        [FIGURES].into_iter().chain(PICTURES).chain(MAPS.map(|(name, ..)| name)).map(|name| self.0.join(name))
    }

    /// Writes the colours that were compared, opaque. An earlier comparison goes whole.
    pub fn write(&self, json: &str, pictures: &[Picture]) -> Result<()> {
        make_folder(&self.0)?;
        remove_earlier(self.all())?;
        write_atomically(&self.0.join(FIGURES), json.as_bytes())?;
        let save = |name: &str, picture: &Picture| picture.save(&self.0.join(name), Some([0.0; 3]));
        PICTURES.par_iter().zip(pictures).try_for_each(|(name, picture)| save(name, picture))?;
        MAPS.into_iter().try_for_each(|(name, a, b)| match (pictures.get(a), pictures.get(b)) {
            (Some(a), Some(b)) if a.size == b.size => save(name, &flip(a, b).picture()),
            _ => Ok(()),
        })
    }
}
