//! The `bricked` type, the strategies of `slice`, and the area index.

mod area;
mod books;
mod pictures;
mod slices;
#[path = "../support/mod.rs"]
mod support;
