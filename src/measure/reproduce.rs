//! Reproducing: draws a stored run again with its recorded clock readings, so that it decides as it did.

use serde::Serialize;

use super::playthrough::Playthrough;
use super::run_writer::RunWriter;
use super::table::fields;
use super::{Provenance, RunFolder, StoredRun, Summary, pictures};
use crate::files::is_same;
use crate::gpu::GpuOptions;
use crate::pacing::Reading;
use crate::scene::Document;
use crate::session::{AdapterDefaults, Frame, Options, Row};
use crate::{Error, Picture, Result};

/// A frame as it was stored, with its clock readings.
type Taped = Box<dyn Iterator<Item = (Result<Frame>, Result<Vec<Reading>>)> + Send>;

/// How a reproduction compares with its run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Agreement {
    /// The data and shaders that no longer match their recorded hashes.
    pub changed_inputs: Vec<String>,
    /// The first frame that came out otherwise, and how.
    pub first_difference: Option<(u64, String)>,
    /// How many pictures were found to be the same.
    pub same_pictures: u64,
}

/// One frame of a run, drawn again.
pub struct Sought {
    /// Its rows and events as they come out now.
    pub frame: Frame,
    /// Each viewport's picture.
    pub pictures: Vec<(String, Picture)>,
    /// How its rows or events differ from the stored ones, if they do.
    pub difference: Option<String>,
}

/// A stored run whose scene is loaded again.
pub struct Reproduction {
    run: StoredRun,
    play: Playthrough,
    taped: Taped,
    provenance: Provenance,
}

fn taped(run: &StoredRun) -> Result<Taped> {
    Ok(Box::new(run.frames()?.zip(run.readings()?)))
}

impl Reproduction {
    /// Opens the run's [scene](StoredRun::document), or an edited one whose files lie elsewhere, on as
    /// many devices as the run had.
    pub fn open(run: StoredRun, document: &Document, options: Options) -> Result<Self> {
        let (taped, stored) = (taped(&run)?, &run.summary.adapter);
        let gpu = GpuOptions { count: run.summary.devices.len(), ..options.gpu };
        let mut play =
            Playthrough::open(document, Options { gpu, ..options }).map_err(|error| match error {
                Error::Input(cause) => {
                    Error::in_file(run.path(), format!("its scene no longer opens: {cause}"))
                }
                other => other,
            })?;
        let (max_edge, memory, is_software) =
            (stored.abilities.max_edge, stored.abilities.memory, stored.class == "software");
        play.session.imitate(AdapterDefaults { max_edge, memory, is_software });
        Ok(Self { provenance: Provenance::new(&play), run, play, taped })
    }

    /// Whether the adapter, backend and driver are those of the run.
    pub fn is_on_same_adapter(&self) -> bool {
        let (then, now) = (&self.run.summary.adapter, &self.provenance.adapter);
        (&then.name, &*then.backend, &then.driver) == (&now.name, now.backend, &now.driver)
    }

    /// What differs from the run's adapter and version of voxbench.
    pub fn notes(&self) -> Vec<String> {
        let (summary, adapter) = (&self.run.summary, &self.run.summary.adapter);
        let other_adapter = format!(
            "the run was made on {} ({}, {}), so its pixels and counts of samples are not compared",
            adapter.name, adapter.backend, adapter.driver
        );
        let other_version = format!("the run was made by voxbench {}", summary.version);
        let notes = [
            (!self.is_on_same_adapter(), other_adapter),
            (summary.version != self.provenance.version, other_version),
        ];
        notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect()
    }

    /// The data and shaders, of those met so far, that no longer match their recorded hashes.
    pub fn changed_inputs(&self) -> Vec<String> {
        let (then, now) = (&self.run.summary, &self.provenance);
        let data = now.data.difference(&then.data).map(|data| {
            format!(
                "the volume `{}` (time step {}) no longer matches its recorded hash",
                data.volume, data.time
            )
        });
        let shaders = now.shaders.iter().filter(|(name, hash)| then.shaders.get(*name) != Some(hash));
        data.chain(
            shaders.map(|(name, _)| format!("the shader `{name}` no longer matches its recorded hash")),
        )
        .collect()
    }

    /// The next frame as it was stored, its readings, and the frame as it comes out now.
    fn step(&mut self, skim: bool) -> Result<(Frame, Vec<Reading>, Frame)> {
        let (stored, readings) = self.taped.next().expect("callers stay within the run");
        let (stored, readings) = (stored?, readings?);
        self.play.session.tape().play(&readings, skim);
        let mut frame = self.play.step()?;
        self.provenance.follow(&frame, &self.play.session);
        // The host's times steer nothing, and those of now would not fit the recorded ones of the GPU.
        for (row, then) in frame.rows.iter_mut().zip(&stored.rows) {
            (row.wall_ms, row.wait_ms, row.forecast_host_ms) =
                (then.wall_ms, then.wait_ms, then.forecast_host_ms);
        }
        Ok((stored, readings, frame))
    }

    /// Draws one frame, earlier or later than the last. Frames on the way are drawn only where later
    /// ones depend on their rays.
    pub fn seek(&mut self, frame: u32) -> Result<Sought> {
        let count = self.run.frame_count();
        if frame >= count {
            return Err(Error::input(format!(
                "there is no frame {frame}: the run has {count}, counted from 0"
            )));
        }
        if frame < self.play.played {
            self.play.rewind()?;
            self.taped = taped(&self.run)?;
        }
        let sought = (self.play.played..frame)
            .try_for_each(|_| self.step(true).map(drop))
            .and_then(|()| self.step(false));
        // A frame that failed was half played, so the next search starts over.
        let (stored, _, drawn) = sought.inspect_err(|_| self.play.played = u32::MAX)?;
        let shown = |row: &Row| Ok((row.viewport.clone(), pictures::shown(&mut self.play.session, row)?));
        let pictures = drawn.rows.iter().map(shown).collect::<Result<_>>()?;
        Ok(Sought { pictures, difference: self.difference(&stored, &drawn), frame: drawn })
    }

    /// The scene as the last frame had it.
    pub fn scene(&self) -> &crate::scene::Scene {
        self.play.session.scene()
    }

    /// Draws every frame and compares it with the stored one. With a folder, it also writes them as a
    /// run, and with `keeps_pictures` their PNG files.
    pub fn run(
        mut self,
        folder: Option<&RunFolder>,
        keeps_pictures: bool,
        mut on_frame: impl FnMut(&Frame),
    ) -> Result<Agreement> {
        if let Some(folder) = folder.filter(|folder| is_same(folder.path(), self.run.path())) {
            return Err(Error::in_file(
                folder.path(),
                "it is the run that is being reproduced; name another folder",
            ));
        }
        let mut writer =
            folder.map(|folder| RunWriter::new(folder, &self.play, keeps_pictures)).transpose()?;
        let mut agreement = Agreement::default();
        let played = (0..self.run.frame_count()).try_for_each(|_| {
            let (stored, readings, frame) = self.step(false)?;
            writer.iter_mut().try_for_each(|writer| writer.add(&frame, &readings, &mut self.play.session))?;
            if agreement.first_difference.is_none() {
                let in_pictures = self.compare_pictures(&frame, &mut agreement.same_pictures)?;
                let difference = self.difference(&stored, &frame).or(in_pictures);
                agreement.first_difference = difference.map(|how| (frame.index, how));
            }
            on_frame(&frame);
            Ok(())
        });
        agreement.changed_inputs = self.changed_inputs();
        let Some(mut writer) = writer else { return played.map(|()| agreement) };
        writer.end_frames(&mut self.play.session, &played);
        let (reproduces, interval_ms) =
            (Some(self.run.path().display().to_string()), self.run.summary.interval_ms);
        writer.finish(self.provenance, played, |summary| Summary { reproduces, interval_ms, ..summary })?;
        Ok(agreement)
    }

    /// Compares with the frame's PNG files, if the run has them, and with the hashes of its last pictures.
    fn compare_pictures(&mut self, frame: &Frame, same: &mut u64) -> Result<Option<String>> {
        if !self.is_on_same_adapter() {
            return Ok(None);
        }
        let (session, stored) = (&mut self.play.session, &self.run.summary.last_pictures);
        let is_last = frame.index + 1 == u64::from(self.run.frame_count());
        for row in &frame.rows {
            let by_hash = stored.get(&row.viewport).filter(|_| is_last).map(|hash| {
                session.picture(&row.viewport).is_ok_and(|picture| pictures::hash(&picture) == *hash)
            });
            let by_file = self.run.picture_file(frame.index, &row.viewport).map(|file| {
                Ok::<_, Error>(
                    std::fs::read(&file).map_err(|cause| Error::in_file(&file, cause))?
                        == pictures::png(session, row)?,
                )
            });
            match [by_hash, by_file.transpose()?].into_iter().flatten().min() {
                Some(false) => {
                    return Ok(Some(format!("the picture of `{}` has other pixels", row.viewport)));
                }
                compared => *same += u64::from(compared.is_some()),
            }
        }
        Ok(None)
    }

    fn difference(&self, stored: &Frame, drawn: &Frame) -> Option<String> {
        // Staging memory depends on what was read back, and counts on how an adapter rounds.
        let ignored = ["other_bytes", "samples", "shaded", "skips"];
        let ignored = if self.is_on_same_adapter() { &ignored[..1] } else { &ignored };
        let events = first_difference("event", &stored.events, &drawn.events, &[]);
        events.or_else(|| first_difference("row", &stored.rows, &drawn.rows, ignored))
    }
}

fn first_difference<T: Serialize>(what: &str, stored: &[T], drawn: &[T], ignored: &[&str]) -> Option<String> {
    let in_a_record = stored.iter().map(fields).zip(drawn.iter().map(fields)).find_map(|(then, now)| {
        let (column, value) = then
            .iter()
            .find(|(column, value)| !ignored.contains(&column.as_str()) && now[*column] != **value)?;
        let owner =
            then["viewport"].as_str().filter(|name| !name.is_empty()).map(|name| format!(" of `{name}`"));
        Some(format!(
            "in the {what}s{}, `{column}` was {value} and is {}",
            owner.unwrap_or_default(),
            now[column]
        ))
    });
    let in_number = || format!("it had {} {what}(s) and has {}", stored.len(), drawn.len());
    in_a_record.or_else(|| (stored.len() != drawn.len()).then(in_number))
}
