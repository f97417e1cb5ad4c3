//! The predictor and controller of Bruder, Frey and Ertl, "Prediction-based load balancing and resolution
//! tuning for interactive volume raycasting", Visual Informatics 1 (2017). `docs/systems.md` lists the departures.

mod blocks;
mod depths;
mod hybrid;
mod regression;
mod search;

pub use hybrid::Hybrid;
pub use regression::Regression;
pub use search::Search;
