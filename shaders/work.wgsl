// What one ray cost. The forecast of frame time is made from these counts, so a loop that replaces
// the shared one must keep them too.

struct Work {
    // Values fetched along the ray.
    samples: u32,
    // Samples that were visible, and so were shaded.
    shaded: u32,
    // Look-ups in a skipping structure.
    skips: u32,
    // Whether the driver ended the ray's loop before the ray's end.
    cut_short: bool,
}

var<private> work: Work;
