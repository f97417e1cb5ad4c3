//! Measures one combination after another on a device that stays open.

use std::panic::{AssertUnwindSafe, catch_unwind};

use indexmap::IndexMap;
use serde_json::json;

use super::Experiment;
use super::record::{Adapter, Inputs, Measures, Record};
use super::reference::References;
use crate::gpu::Gpu;
use crate::measure::compare::{Convergence, ImageError, Reference};
use crate::measure::pictures::enlarged;
use crate::measure::playthrough::Playthrough;
use crate::measure::report::{Thumbnail, Trace};
use crate::measure::summary::Tally;
use crate::measure::table::Table;
use crate::measure::{Provenance, Summary};
use crate::session::{Options, Row};
use crate::strategy::{EventKind, State};
use crate::{Error, Picture, Result};

/// The runs up to this keep pictures and curves for the report, unless they are repeats.
const PICTURED_RUNS: u32 = 24;

pub struct Runner<'a> {
    experiment: &'a Experiment,
    options: Options,
    pub adapter: Adapter,
    /// Whether a run has failed by its device.
    pub device_failed: bool,
    /// Dropped after a failure, which may have been the device's.
    play: Option<Playthrough>,
    references: References,
}

impl<'a> Runner<'a> {
    /// Fails where there is no GPU, which is no fault of a combination.
    pub fn new(experiment: &'a Experiment, options: Options) -> Result<Self> {
        let gpus = Gpu::open(&options.gpu)?;
        let report = gpus[0].report().clone();
        let adapter = Adapter {
            name: report.name,
            backend: report.backend.into(),
            driver: report.driver,
            gpus: gpus.len(),
        };
        Ok(Self {
            experiment,
            options,
            adapter,
            device_failed: false,
            play: None,
            references: References::default(),
        })
    }

    /// Carries out a run and writes its frames. Its failure goes into the record; it is an error only
    /// to be cancelled, or to find inputs that differ from those of `earlier` runs.
    pub fn run(&mut self, run: u32, earlier: &Inputs, frames: &mut Table<Row>) -> Result<Record> {
        let mut record = Record {
            run,
            adapter: self.adapter.clone(),
            host: gethostname::gethostname().to_string_lossy().into(),
            error: None,
            inputs: Inputs::new(),
            viewports: IndexMap::new(),
            thumbnails: Vec::new(),
            traces: IndexMap::new(),
        };
        let ended = catch_unwind(AssertUnwindSafe(|| self.measure(&mut record, earlier, frames)));
        match ended.unwrap_or_else(|_| Err(Error::input("voxbench or a render type panicked"))) {
            Ok(()) => {}
            Err(stop @ (Error::Cancelled | Error::Failed(_))) => return Err(stop),
            Err(cause) => {
                self.device_failed |= matches!(cause, Error::Gpu(_));
                record.error = Some(cause.to_string());
            }
        }
        Ok(record)
    }

    fn measure(&mut self, record: &mut Record, earlier: &Inputs, frames: &mut Table<Row>) -> Result<()> {
        let Experiment { design, warmup, reference: spec, .. } = self.experiment;
        let document = self.experiment.document(design.split(record.run).0)?;
        let mut play = match self.play.take() {
            Some(mut play) => play.switch(document.clone()).map(|()| play),
            None => Playthrough::open(&document, self.options.clone()),
        }?;
        let provenance = Provenance::new(&play);
        record.inputs = inputs(&provenance, earlier)?;

        // These come first, while the run holds nothing on the GPU, and refuse pictures that would not fit in memory.
        let mut judged = IndexMap::new();
        if let Some(spec) = spec {
            for name in Vec::from_iter(play.session.scene().viewports.keys().cloned()) {
                let reference =
                    self.references.of(spec, &document, &name, &mut play.session, &self.options)?;
                judged.insert(name, (reference, Vec::new()));
            }
        }

        (0..*warmup).try_for_each(|_| play.step().map(drop))?;
        play.rewind()?;

        let count = play.timeline.frames();
        let (mut tally, mut trace) = (Tally::new(count), Trace::new(count));
        let mut counts = IndexMap::new();
        let compared = spec.as_ref().map(|spec| spec.frames(&play.timeline)).unwrap_or_default();
        for index in 0..count {
            let frame = play.step()?;
            frames.append(&frame.rows)?;
            tally.add(&frame);
            trace.add(&frame);
            frame.rows.iter().for_each(|row| add_row(counts.entry(row.viewport.clone()).or_default(), row));
            if let Some(problem) = frame.events.iter().find(|event| event.kind == EventKind::Problem) {
                record.error.get_or_insert(format!("frame {}: {}", frame.index, problem.reason));
            }
            // Errors are worked out afterwards: a GPU that idles between frames lowers its clocks.
            for row in frame.rows.iter().filter(|_| record.error.is_none() && compared.contains(&index)) {
                if let Some((_, pictures)) = judged.get_mut(&row.viewport) {
                    pictures.push((index, play.session.picture(&row.viewport)?));
                }
            }
        }

        let summary = tally.into_summary(provenance);
        record.viewports =
            counts.into_iter().map(|(name, counts)| (name.clone(), timed(counts, &summary, &name))).collect();
        for (name, measures) in &mut record.viewports {
            measures.refusal = play.refusals.get(name).cloned().unwrap_or_default();
        }
        if record.error.is_some() {
            return Ok(());
        }
        if record.run <= PICTURED_RUNS.min(design.combinations()) {
            record.thumbnails = Thumbnail::of_all(&mut play.session, |_, _| ());
            record.traces =
                trace.viewports.into_iter().map(|(name, times)| (name, (times.gpu, times.spread))).collect();
        }
        for (name, (reference, pictures)) in
            judged.into_iter().filter(|(_, (_, pictures))| !pictures.is_empty())
        {
            judge(&mut record.viewports[&name], pictures, &reference)?;
        }
        self.play = Some(play);
        Ok(())
    }
}

/// Names a volume by what the scene says of it, since a factor may give one name to several files.
fn inputs(provenance: &Provenance, earlier: &Inputs) -> Result<Inputs> {
    let data = provenance.data.iter().filter_map(|entry| {
        let mut spec = provenance.scene["volumes"][&entry.volume].as_object()?.clone();
        spec.retain(|_, value| !value.is_null());
        Some((format!("volume {}: {}", json!(spec), entry.covers), entry.hash.clone()?))
    });
    let shaders = provenance.shaders.iter().map(|(module, hash)| (format!("shader {module}"), hash.clone()));
    let inputs: Inputs =
        data.chain(shaders).chain([("voxbench".into(), provenance.version.to_string())]).collect();
    match inputs.iter().find(|(name, hash)| earlier.get(*name).is_some_and(|earlier| earlier != *hash)) {
        Some((name, _)) => Err(Error::Failed(format!(
            "{name} has changed since the sweep's earlier runs; name another folder"
        ))),
        None => Ok(inputs),
    }
}

fn add_row(measures: &mut Measures, row: &Row) {
    measures.frames += 1;
    measures.samples += row.samples.unwrap_or(0);
    measures.uploaded_bytes += row.uploaded_bytes;
    measures.lossless_frames += u64::from(row.quality == Some(State::Lossless));
    measures.worst_quality_factor =
        measures.worst_quality_factor.into_iter().chain(row.quality_factor).reduce(f64::max);
}

fn timed(counts: Measures, summary: &Summary, viewport: &str) -> Measures {
    let times = &summary.viewports[viewport];
    let (gpu, wall) = (times.gpu_ms, times.wall_ms);
    Measures {
        gpu_ms_min: gpu.map(|ms| ms.min),
        gpu_ms_p50: gpu.map(|ms| ms.p50),
        gpu_ms_p90: gpu.map(|ms| ms.p90),
        gpu_ms_p95: gpu.map(|ms| ms.p95),
        gpu_ms_p99: gpu.map(|ms| ms.p99),
        gpu_ms_max: gpu.map(|ms| ms.max),
        gpu_ms_mean: gpu.map(|ms| ms.mean),
        wall_ms_p50: wall.map(|ms| ms.p50),
        wall_ms_p95: wall.map(|ms| ms.p95),
        first_frame_ms: times.first_frame.map(|first| first.gpu_ms),
        forecast_error_p50: times.forecast.relative_error.map(|error| error.p50),
        frames_over_target: times.frames_over_target,
        step_mean: times.step.map(|step| step.mean),
        scale_mean: times.scale.map(|scale| scale.mean),
        peak_resident_bytes: summary.totals.peak_resident_bytes,
        evictions: summary.totals.events.get(&EventKind::Evict).copied().unwrap_or(0),
        strategies: Vec::from_iter(times.strategies.keys().map(String::as_str)).join("; "),
        clock: Some(summary.clock),
        ..counts
    }
}

/// Adds a viewport's error against the reference.
fn judge(measures: &mut Measures, pictures: Vec<(u32, Picture)>, reference: &Reference) -> Result<()> {
    let errors = pictures.into_iter().map(|(frame, picture)| {
        let truth = reference.picture(frame)?;
        ImageError::between(&enlarged(picture, truth.size), truth)
    });
    let Some(error) = ImageError::pooled(&errors.collect::<Result<Vec<_>>>()?) else { return Ok(()) };
    measures.psnr = if error.psnr.is_finite() { error.psnr.into() } else { "inf".into() };
    (measures.ssim, measures.flip, measures.max_error) =
        (error.ssim, Some(error.flip), Some(error.max_error));
    let Convergence { halvings, converged, losses, .. } = &reference.convergence;
    (measures.reference_step, measures.reference_flip) =
        halvings.last().map(|last| (last.step, last.change.flip)).unzip();
    let flaws = (!converged).then_some("not converged").into_iter().chain(losses.iter().map(String::as_str));
    measures.reference_flaws = Vec::from_iter(flaws).join("; ");
    Ok(())
}
