// How the march takes the four samples of a turn. No form changes a pixel. A type gets the quickest by
// defining QUICK_TURNS, which promises the default `accumulate` and a `shade` that is finite for clear samples too.

// Each sample is classified, and shaded if it shows.
const ONE_BY_ONE: u32 = 0u;
// If any shows, all are shaded with no branch between them, and the clear ones get no weight. For cheap shading.
const TOGETHER: u32 = 1u;
// One by one, after a loop that passes over clear samples. For dear shading on a software driver, which runs
// both sides of every branch.
const AFTER_SCAN: u32 = 2u;

#ifndef QUICK_TURNS
const TURNS = ONE_BY_ONE;
#else ifdef INSPECTED
const TURNS = ONE_BY_ONE;
#else ifdef MIXED
const TURNS = ONE_BY_ONE;
#else ifdef LIGHTS
const TURNS = ONE_BY_ONE;
#else ifdef LOOKS_BACK
const TURNS = ONE_BY_ONE;
#else ifdef GRADIENT_OPACITY
const TURNS = ONE_BY_ONE;
#else ifndef LIGHTING
const TURNS = TOGETHER;
#else ifdef PACKED_GRADIENTS
const TURNS = TOGETHER;
#else ifdef STORED_GRADIENTS
const TURNS = TOGETHER;
#else ifdef IN_STRETCHES
const TURNS = ONE_BY_ONE;
#else
const TURNS = AFTER_SCAN;
#endif
