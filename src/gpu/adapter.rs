//! The adapters of this machine, and what each can do.

use bytesize::GIB;
use serde::Serialize;
use wgpu::{DeviceType, Features};

use crate::strategy::Abilities;
use crate::{Error, Result};

/// An adapter and its limits.
#[derive(Clone, Debug, Serialize)]
pub struct AdapterReport {
    /// Its name.
    pub name: String,
    /// The graphics API.
    pub backend: &'static str,
    /// Discrete, integrated, virtual, software or other.
    pub class: &'static str,
    /// The driver and its version.
    pub driver: String,
    /// Whether it can time its own work.
    pub timestamps: bool,
    /// Its texture limits.
    #[serde(flatten)]
    pub abilities: Abilities,
}

impl AdapterReport {
    pub(super) fn new(adapter: &wgpu::Adapter, features: Features) -> Self {
        let info = adapter.get_info();
        let (class, memory) = match info.device_type {
            DeviceType::DiscreteGpu => ("discrete", 8 * GIB),
            DeviceType::IntegratedGpu => ("integrated", 2 * GIB),
            DeviceType::VirtualGpu => ("virtual", 2 * GIB),
            DeviceType::Cpu => ("software", 2 * GIB),
            DeviceType::Other => ("other", 2 * GIB),
        };
        Self {
            name: info.name,
            backend: info.backend.to_str(),
            class,
            driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
            timestamps: features.contains(Features::TIMESTAMP_QUERY),
            abilities: Abilities {
                max_edge: adapter.limits().max_texture_dimension_3d,
                memory,
                filters_16_bit: features.contains(Features::TEXTURE_FORMAT_16BIT_NORM),
                filters_f32: features.contains(Features::FLOAT32_FILTERABLE),
            },
        }
    }

    /// Whether it runs on the CPU.
    pub fn is_software(&self) -> bool {
        self.class == "software"
    }
}

pub(super) fn label(adapter: &wgpu::Adapter) -> String {
    format!("{} {}", adapter.get_info().name, adapter.get_info().backend)
}

/// A new connection to the drivers.
pub fn new_instance() -> wgpu::Instance {
    // Validation layers would change the timings, so only the environment turns them on.
    let descriptor = wgpu::InstanceDescriptor {
        backends: wgpu::Backends::PRIMARY,
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    wgpu::Instance::new(descriptor.with_env())
}

/// Fastest class first.
pub(super) fn usable_adapters(instance: &wgpu::Instance) -> Result<Vec<wgpu::Adapter>> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY));
    let classes =
        [DeviceType::DiscreteGpu, DeviceType::IntegratedGpu, DeviceType::VirtualGpu, DeviceType::Other];
    adapters.sort_by_key(|adapter| {
        classes.iter().position(|&class| class == adapter.get_info().device_type).unwrap_or(classes.len())
    });
    if adapters.is_empty() {
        let advice = "install a Vulkan, Metal or DX12 driver (on Debian, mesa-vulkan-drivers has one that needs no GPU), \
                      or raise `ulimit -v` if it keeps the driver from loading";
        return Err(Error::Gpu(format!("no GPU adapter was found; {advice}")));
    }
    Ok(adapters)
}

/// Every usable adapter, the default one first.
pub fn adapters() -> Result<Vec<AdapterReport>> {
    let adapters = usable_adapters(&new_instance())?;
    Ok(adapters.iter().map(|adapter| AdapterReport::new(adapter, adapter.features())).collect())
}
