//! Forecasting a frame's time, trading quality to hold it, and sharing it among GPUs. Nothing here needs a GPU.

mod balance;
mod controllers;
mod cost_model;
mod forecaster;
pub mod krls;
mod pacer;
mod parts;
mod predictors;
mod setting;
mod tape;
mod timing;
mod work;

pub use balance::{Balancer, CostMap, PixelBox, TILE_EDGE};
pub use controllers::Controller;
pub use forecaster::{Change, Forecast, Forecaster};
pub use pacer::{Drawn, Goal, Paced, Part, Rig, Steering};
pub use parts::{COUNTED, Parts};
pub use predictors::{Predictor, Predictors, RayDepths};
pub use setting::{Setting, Trade};
pub use tape::{Reading, Tape};
pub use timing::{Clock, Timing};
pub use work::Work;
