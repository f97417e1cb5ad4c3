//! From a scan's bits to its samples (T.87, annex A).

use anyhow::{Context as _, Result};

use super::{Bits, Parameters};

/// The bits of a run's length, as runs keep growing.
const RUN_ORDERS: [u32; 32] =
    [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// Three gradients of nine regions each, with opposite signs merged.
const REGULAR_CONTEXTS: usize = 365;

/// No valid code is larger, and the bound keeps the sums of damaged data from overflowing.
const MAX_CODE: u64 = 1 << 17;

/// The errors that were seen in one kind of neighbourhood.
#[derive(Clone, Copy)]
struct Context {
    magnitude: u64,
    count: i32,
    /// Their sum, or for the ends of runs how many were negative.
    bias: i32,
    correction: i32,
}

impl Context {
    /// The least k for which `count << k` reaches `magnitude + extra`.
    #[inline]
    fn golomb_order(&self, extra: u64) -> u32 {
        let (magnitude, count) = (self.magnitude + extra, self.count as u64);
        let nearly = (count | 1).leading_zeros().saturating_sub((magnitude | 1).leading_zeros());
        nearly + u32::from(count << nearly < magnitude)
    }

    #[inline]
    fn add(&mut self, magnitude: i32, bias: i32, reset: i32) {
        self.magnitude += magnitude as u64;
        self.bias += bias;
        if self.count == reset {
            (self.magnitude, self.bias, self.count) = (self.magnitude >> 1, self.bias >> 1, self.count >> 1);
        }
        self.count += 1;
    }

    /// Moves the correction a step towards the mean error. Noise would defeat a branch here.
    #[inline]
    fn correct(&mut self) {
        let step = i32::from(self.bias > 0) - i32::from(self.bias <= -self.count);
        self.bias = (self.bias - step * self.count).max(1 - self.count).min(0);
        self.correction = (self.correction + step).clamp(-128, 127);
    }
}

struct Scan {
    bits: Bits,
    parameters: Parameters,
    regular: [Context; REGULAR_CONTEXTS],
    run_ends: [Context; 2],
    run_index: usize,
}

pub fn decode(bits: Bits, parameters: Parameters, width: usize, height: usize) -> Result<Vec<u16>> {
    let magnitude = ((parameters.range as u64 + 32) / 64).max(2);
    let fresh = Context { magnitude, count: 1, bias: 0, correction: 0 };
    let mut scan = Scan { bits, parameters, regular: [fresh; _], run_ends: [fresh; _], run_index: 0 };
    let mut samples = Vec::with_capacity(width * height);
    // Each row has one more sample at either end, for the neighbours of the outer ones.
    let (mut above, mut row) = (vec![0; width + 2], vec![0; width + 2]);
    for _ in 0..height {
        (row[0], above[width + 1]) = (above[1], above[width]);
        let decoded = scan.row(&above, &mut row[..=width]);
        decoded.filter(|()| !scan.bits.is_overrun()).context("it is damaged or ends early")?;
        samples.extend_from_slice(&row[1..=width]);
        std::mem::swap(&mut above, &mut row);
    }
    Ok(samples)
}

impl Scan {
    fn row(&mut self, above: &[u16], row: &mut [u16]) -> Option<()> {
        let (mut x, mut left) = (1, i32::from(row[0]));
        while x < row.len() {
            let [corner, top, next] = [above[x - 1], above[x], above[x + 1]].map(i32::from);
            let region = |gradient| self.parameters.region(gradient);
            let kind = 81 * region(next - top) + 9 * region(top - corner) + region(corner - left);
            if kind == 0 {
                let length = self.run_length(row.len() - x)?;
                row[x..x + length].fill(left as u16);
                x += length;
                if x == row.len() {
                    break;
                }
                left = self.run_end(left, above[x].into())?;
            } else {
                let median = (left + top - corner).max(left.min(top)).min(left.max(top));
                left = self.regular(kind, median)?;
            }
            row[x] = left as u16;
            x += 1;
        }
        Some(())
    }

    #[inline]
    fn code(&mut self, order: u32, escape: u32) -> Option<i32> {
        let code = match self.bits.unary() {
            zeros if zeros < escape => u64::from(zeros) << order | self.bits.take(order),
            zeros if zeros == escape => self.bits.take(self.parameters.error_bits) + 1,
            _ => return None,
        };
        (code <= MAX_CODE).then_some(code as i32)
    }

    #[inline]
    fn regular(&mut self, kind: i32, predicted: i32) -> Option<i32> {
        let Parameters { max_value, near, reset, escape, .. } = self.parameters;
        let (sign, index) = (kind >> 31 | 1, kind.unsigned_abs() as usize);
        let order = self.regular[index].golomb_order(0);
        let code = self.code(order, escape)?;
        let context = &mut self.regular[index];
        let predicted = (predicted + sign * context.correction).max(0).min(max_value);
        let is_mirrored = order == 0 && near == 0 && 2 * context.bias <= -context.count;
        let error = (code >> 1) ^ -((code & 1) ^ i32::from(is_mirrored));
        context.add(error.abs(), error * (2 * near + 1), reset);
        context.correct();
        Some(self.parameters.reconstruct(predicted, sign * error))
    }

    fn run_length(&mut self, room: usize) -> Option<usize> {
        let mut length = 0;
        while self.bits.take(1) == 1 {
            length += 1 << RUN_ORDERS[self.run_index];
            if length <= room {
                self.run_index = (self.run_index + 1).min(RUN_ORDERS.len() - 1);
            }
            if length >= room {
                return Some(room);
            }
        }
        length += self.bits.take(RUN_ORDERS[self.run_index]) as usize;
        (length < room).then_some(length)
    }

    /// The sample that interrupts a run.
    fn run_end(&mut self, left: i32, top: i32) -> Option<i32> {
        let Parameters { near, reset, escape, .. } = self.parameters;
        let is_level = (left - top).abs() <= near;
        let level = i32::from(is_level);
        let before = self.run_ends[usize::from(is_level)];
        let order = before.golomb_order((level * before.count / 2) as u64);
        let code = self.code(order, escape - RUN_ORDERS[self.run_index] - 1)?;
        let odd_is_negative = order != 0 || 2 * before.bias >= before.count;
        let size = (code + level + 1) / 2;
        let error = if odd_is_negative == ((code + level) % 2 == 1) { -size } else { size };
        self.run_ends[usize::from(is_level)].add((code + 1 - level) / 2, (error < 0).into(), reset);
        self.run_index = self.run_index.saturating_sub(1);
        let (predicted, sign) = if is_level { (left, 1) } else { (top, (top - left).signum()) };
        Some(self.parameters.reconstruct(predicted, sign * error))
    }
}
