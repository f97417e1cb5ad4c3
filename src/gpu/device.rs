//! Opening a device, and catching its errors.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Once, OnceLock};
use std::time::{Duration, Instant};

use wgpu::{DeviceType, Features};

use super::adapter::{label, new_instance, usable_adapters};
use super::timing::Stopwatch;
use super::{AdapterReport, Losses};
use crate::{Error, Result, suggest};

/// Waking from sleep takes about 0.05 ms, which is much for a frame shorter than this.
const BUSY_WAIT: Duration = Duration::from_millis(2);
const OPTIONAL_FEATURES: Features =
    Features::TIMESTAMP_QUERY.union(Features::TEXTURE_FORMAT_16BIT_NORM).union(Features::FLOAT32_FILTERABLE);

/// Which device to open, and how.
#[derive(Clone, Debug, Default)]
pub struct GpuOptions {
    /// Part of an adapter's name or backend. The fastest class of adapter is taken otherwise.
    pub adapter: Option<String>,
    /// How many devices share each frame; 0 counts as 1. Where there are fewer adapters, they are opened again.
    pub count: usize,
    /// Opens the device as if it had no optional features.
    pub no_optional_features: bool,
    /// The time that one submission should stay under, in place of the default for the adapter.
    pub submission_ms: Option<f64>,
    /// When to lose a device on purpose.
    pub losses: Losses,
    /// The instance that is to count the devices' objects. Otherwise each opening has its own.
    pub instance: Option<wgpu::Instance>,
}

/// An open device.
pub struct Gpu {
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) stopwatch: Stopwatch,
    pub(super) sampler: wgpu::Sampler,
    pub(super) staging: Option<wgpu::Buffer>,
    pub(super) submission_ms: f64,
    pub(super) losses: Losses,
    /// What its clock readings pass through.
    pub tape: crate::pacing::Tape,
    /// Devices with the same number share one adapter.
    pub adapter_number: usize,
    report: AdapterReport,
    faults: Arc<Faults>,
}

/// The first of each kind since a device was opened.
#[derive(Default)]
struct Faults {
    loss: OnceLock<String>,
    error: OnceLock<String>,
}

impl Gpu {
    /// Opens the devices that the options ask for, each with its adapter's own limits and the
    /// features that all have.
    pub fn open(options: &GpuOptions) -> Result<Vec<Self>> {
        let adapters = usable_adapters(&options.instance.clone().unwrap_or_else(new_instance))?;
        let wanted = options.adapter.as_deref().unwrap_or_default();
        let mut named =
            adapters.iter().filter(|adapter| label(adapter).to_lowercase().contains(&wanted.to_lowercase()));
        let unknown = || {
            Error::Gpu(format!(
                "no adapter is named `{wanted}`; {}",
                suggest(wanted, adapters.iter().map(label))
            ))
        };
        let first = named.next().ok_or_else(unknown)?;
        // One card may appear under several backends, and a software driver would only hold a GPU back.
        let kind = |adapter: &wgpu::Adapter| {
            (adapter.get_info().backend, adapter.get_info().device_type == DeviceType::Cpu)
        };
        let peers = std::iter::once(first).chain(named.filter(|adapter| kind(adapter) == kind(first)));
        let chosen: Vec<_> = peers.enumerate().cycle().take(options.count.max(1)).collect();
        let optional = if options.no_optional_features { Features::empty() } else { OPTIONAL_FEATURES };
        let features = chosen.iter().fold(optional, |common, (_, adapter)| common & adapter.features());
        chosen
            .into_iter()
            .map(|(number, adapter)| Self::on_adapter(adapter, number, features, options))
            .collect()
    }

    fn on_adapter(
        adapter: &wgpu::Adapter,
        number: usize,
        features: Features,
        options: &GpuOptions,
    ) -> Result<Self> {
        let descriptor = wgpu::DeviceDescriptor {
            required_features: features,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|cause| Error::Gpu(format!("cannot open {}: {cause}", label(adapter))))?;

        let faults = Arc::new(Faults::default());
        let (on_error, on_loss) = (faults.clone(), faults.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            _ = on_error.error.set(format!("the GPU failed: {error}"))
        }));
        device.set_device_lost_callback(move |reason, message| {
            let message =
                if reason == wgpu::DeviceLostReason::Destroyed { "it was destroyed" } else { &message };
            _ = on_loss.loss.set(format!("the GPU device was lost: {message}"))
        });

        let report = AdapterReport::new(adapter, features);
        let linear = wgpu::FilterMode::Linear;
        // Under plain clamping, lavapipe rounds interpolated 8-bit texels to whole levels. Mirroring is the same up to
        // the faces, and on one axis it is enough to make lavapipe interpolate in floats, at about a tenth of `dvr`'s time.
        let address_mode_w = if report.is_software() {
            wgpu::AddressMode::MirrorRepeat
        } else {
            wgpu::AddressMode::ClampToEdge
        };
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: linear,
            min_filter: linear,
            address_mode_w,
            ..Default::default()
        });

        // Far below the two seconds after which Windows resets a GPU. Software has no such limit, and
        // loses time at the end of each submission.
        let submission_ms = options.submission_ms.unwrap_or(if report.is_software() { 300.0 } else { 100.0 });
        Ok(Self {
            stopwatch: Stopwatch::new(&device, &queue),
            device,
            queue,
            sampler,
            staging: None,
            tape: Default::default(),
            adapter_number: number,
            submission_ms,
            losses: options.losses.clone(),
            report,
            faults,
        })
    }

    /// The adapter, with the features that were opened.
    pub fn report(&self) -> &AdapterReport {
        &self.report
    }

    /// Waits for all submitted work, and reports any fault since the device was opened.
    pub(crate) fn wait(&self) -> Result<()> {
        // wgpu panics if the driver reports the loss during the wait, which is where a hung GPU is reset.
        let polled = catch_quietly(|| {
            // A software driver needs the core.
            let end = Instant::now() + if self.report.is_software() { Duration::ZERO } else { BUSY_WAIT };
            while Instant::now() < end && !self.device.poll(wgpu::PollType::Poll)?.is_queue_empty() {}
            self.device.poll(wgpu::PollType::wait_indefinitely())
        });
        // Errors that only follow from a loss can arrive before the news of it.
        match (self.faults.loss.get().or(self.faults.error.get()), polled) {
            (Some(fault), _) => Err(Error::Gpu(fault.clone())),
            (None, Err(cause)) => Err(Error::Gpu(
                self.faults.loss.get_or_init(|| format!("the GPU device was lost: {cause}")).clone(),
            )),
            (None, Ok(Err(cause))) => Err(Error::Gpu(format!("the GPU does not answer: {cause}"))),
            (None, Ok(Ok(_))) => Ok(()),
        }
    }

    /// Makes something whose failure must not take the device with it.
    pub(super) fn attempt<T>(&self, make: impl FnOnce(&wgpu::Device) -> T) -> Result<T, wgpu::Error> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes = [Validation, Internal, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        let made = make(&self.device);
        let errors: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        errors.into_iter().next().map_or(Ok(made), Err)
    }

    pub(super) fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Maps a whole buffer, once the work that uses it is done.
    pub(super) fn map(&self, buffer: &wgpu::Buffer, mode: wgpu::MapMode) -> Result<()> {
        buffer.map_async(mode, .., |_| ());
        self.wait()
    }
}

/// Turns a panic into the last line of its message, and keeps it off standard error.
fn catch_quietly<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    thread_local!(static IS_QUIET: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !IS_QUIET.get() {
                usual(panic);
            }
        }));
    });
    IS_QUIET.set(true);
    let outcome = catch_unwind(AssertUnwindSafe(work));
    IS_QUIET.set(false);
    outcome.map_err(|panic| {
        let message = panic.downcast_ref::<String>().and_then(|message| message.trim().lines().last());
        message.unwrap_or("wgpu gave no cause").trim().into()
    })
}

pub(super) fn unmappable(cause: wgpu::MapRangeError) -> Error {
    Error::Gpu(format!("the GPU's memory cannot be reached: {cause}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No driver can be made to fail on request, so the panic comes from a callback that `poll` runs.
    #[test]
    fn a_panic_in_the_wait_is_a_lost_device_from_then_on() {
        let gpu = Gpu::open(&GpuOptions::default()).unwrap().remove(0);
        let buffer = gpu.buffer(4, wgpu::BufferUsages::MAP_READ);
        let text = "Error in Device::poll: Validation Error\n\nCaused by:\n  Parent device is lost\n";
        buffer.map_async(wgpu::MapMode::Read, .., move |_| panic!("{text}"));
        let lost = Err(Error::Gpu("the GPU device was lost: Parent device is lost".into()));
        assert_eq!([gpu.wait(), gpu.wait()], [lost.clone(), lost]);
    }

    #[test]
    fn that_panic_is_not_printed() {
        let mut test = std::process::Command::new(std::env::current_exe().unwrap());
        let output = test.args(["a_panic_in_the_wait", "--nocapture"]).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(said.contains("1 passed") && !said.contains("panicked"), "{said}");
    }
}
