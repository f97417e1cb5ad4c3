//! Greyscale JPEG-LS (ITU-T T.87), lossless and near-lossless.
//!
//! The CharLS bindings need CMake, and the pure Rust crate is less than half as fast as CharLS.

mod bits;
mod parameters;
mod scan;

use anyhow::{Context, Result, bail, ensure};

use bits::Bits;
use parameters::Parameters;

const START_OF_FRAME: u8 = 0xf7;
const PRESETS: u8 = 0xf8;
const RESTART_INTERVAL: u8 = 0xdd;
const START_OF_SCAN: u8 = 0xda;

/// Decodes an image once `check_size` has accepted its width and height.
pub fn decode(stored: &[u8], check_size: impl FnOnce(u32, u32) -> Result<()>) -> Result<Vec<u16>> {
    let mut rest = stored.strip_prefix(&[0xff, 0xd8]).context("it has no start marker")?;
    let (mut frame, mut presets) = (None, [0; 5]);
    let near = loop {
        match next_segment(&mut rest).context("its header is damaged")? {
            (START_OF_FRAME, &[precision @ 2..=16, a, b, c, d, 1, ..]) => {
                frame = Some((precision, u16::from_be_bytes([c, d]), u16::from_be_bytes([a, b])));
            }
            (START_OF_FRAME, _) => bail!("it is not one component of 2 to 16 bits"),
            (PRESETS, [1, values @ ..]) if values.len() == 10 => {
                presets = std::array::from_fn(|place| u16::from_be_bytes(values.as_chunks().0[place]).into());
            }
            (RESTART_INTERVAL, interval) => {
                ensure!(interval.iter().all(|&byte| byte == 0), "restart intervals are not supported");
            }
            (START_OF_SCAN, &[1, _, 0, near, _, 0]) => break near,
            (START_OF_SCAN | PRESETS, _) => bail!("mapping tables and point transforms are not supported"),
            _ => {}
        }
    };
    let (precision, width, height) = frame.context("it has no frame header")?;
    check_size(width.into(), height.into())?;
    let parameters = Parameters::new(precision, near.into(), presets)?;
    scan::decode(Bits::unstuff(rest), parameters, width.into(), height.into())
}

/// Takes a marker and its content off the front.
fn next_segment<'a>(rest: &mut &'a [u8]) -> Option<(u8, &'a [u8])> {
    let fill = rest.iter().position(|&byte| byte != 0xff).filter(|&fill| fill > 0)?;
    let (&[marker, high, low], after) = rest[fill..].split_first_chunk()?;
    let (content, after) =
        after.split_at_checked(usize::from(u16::from_be_bytes([high, low])).checked_sub(2)?)?;
    *rest = after;
    Some((marker, content))
}

#[cfg(test)]
mod tests;
