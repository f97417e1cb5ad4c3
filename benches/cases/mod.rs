//! The reference transfer functions, on 8-bit values.

/// Name, the values between which opacity rises, the opacity reached, and whether it is lit.
pub const CASES: [(&str, [f64; 2], f64, bool); 4] = [
    ("surface", [40.0, 120.0], 0.6, true),
    ("translucent", [40.0, 255.0], 0.02, true),
    ("fog", [0.0, 255.0], 0.01, false),
    ("sparse", [112.0, 125.0], 0.5, true),
];
