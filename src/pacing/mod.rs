//! Forecasting a frame's time, and trading quality to hold it. Nothing here needs a GPU.

mod controllers;
mod cost_model;
mod forecaster;
mod pacer;
mod setting;
mod timing;
mod work;

pub use controllers::{CONTROLLERS, Controller, controller};
pub use forecaster::{Change, Forecast, Forecaster};
pub use pacer::{Drawn, Paced, Part, Rig, Steering};
pub use setting::Setting;
pub use timing::{Clock, Timing};
pub use work::Work;
