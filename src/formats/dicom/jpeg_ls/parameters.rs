//! What a scan's header implies for its coding (T.87, A.2.1 and C.2.4.1.1).

use anyhow::{Result, ensure};

pub struct Parameters {
    pub max_value: i32,
    /// The largest error that is allowed; 0 is lossless.
    pub near: i32,
    /// The count at which a context halves its sums.
    pub reset: i32,
    /// How many different errors there are.
    pub range: i32,
    /// The bits of an error that is stored in full.
    pub error_bits: u32,
    /// The zeros that announce one.
    pub escape: u32,
    /// The region, -4 to 4, of each gradient up to the last threshold either side of 0.
    regions: Vec<i8>,
    last_threshold: i32,
}

impl Parameters {
    /// `presets` are the largest value, three thresholds and the reset count, each 0 for its default.
    pub fn new(precision: u8, near: i32, presets: [i32; 5]) -> Result<Self> {
        let preset = |place: usize, default| if presets[place] == 0 { default } else { presets[place] };
        let (max_value, reset) = (preset(0, (1 << precision) - 1), preset(4, 64));
        let mut floor = near + 1;
        let thresholds = [(1, 3), (2, 7), (3, 21)].map(|(place, basic): (i32, i32)| {
            let (least, slack) = (place + 1, (2 * place + 1) * near);
            let default = match max_value {
                128.. => (max_value.min(4095) + 128) / 256 * (basic - least) + least + slack,
                _ => least.max(basic / (256 / (max_value + 1)) + slack),
            };
            floor =
                preset(place as usize, if (floor..=max_value).contains(&default) { default } else { floor });
            floor
        });
        let [first, second, last_threshold] = thresholds;
        let in_order = [near + 1, first, second, last_threshold, max_value].is_sorted();
        ensure!(
            in_order && max_value < 1 << precision && near <= max_value / 2 && reset >= 3,
            "its coding parameters are out of range"
        );
        let region = |gradient: i32| {
            let passed =
                [near + 1, first, second, last_threshold].map(|bound| i8::from(gradient.abs() >= bound));
            gradient.signum() as i8 * passed.iter().sum::<i8>()
        };
        let regions = (-last_threshold..=last_threshold).map(region).collect();
        let range = (max_value + 2 * near) / (2 * near + 1) + 1;
        let (error_bits, value_bits) = ((range - 1).ilog2() + 1, (max_value.ilog2() + 1).max(2));
        let escape = 2 * (value_bits + value_bits.max(8)) - error_bits - 1;
        Ok(Self { max_value, near, reset, range, error_bits, escape, regions, last_threshold })
    }

    #[inline]
    pub fn region(&self, gradient: i32) -> i32 {
        let last = self.last_threshold;
        self.regions[(gradient.max(-last).min(last) + last) as usize].into()
    }

    /// The sample that lies a quantised error from a prediction.
    #[inline]
    pub fn reconstruct(&self, predicted: i32, error: i32) -> i32 {
        let step = 2 * self.near + 1;
        let value = predicted + error * step;
        if (0..=self.max_value).contains(&value) {
            return value;
        }
        let wraps = i32::from(value < -self.near) - i32::from(value > self.max_value + self.near);
        (value + wraps * self.range * step).clamp(0, self.max_value)
    }
}
