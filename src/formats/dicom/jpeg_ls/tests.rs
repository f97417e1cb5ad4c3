//! Streams that CharLS encoded from a known picture.

use base64::prelude::*;

use super::decode;

/// Bits per sample, the allowed error, and [`picture`] as a stream.
const STREAMS: &[(u32, u32, &str)] = &[
    (
        2,
        0,
        "/9j/9wALAgAMABQBAREA/9oACAEBAAAAAPz/H+f/MpX1vamt3r+SnbX9OyqH5nXwK3+S8Tqv9q19KS2ruvV9tI/Y6v9A/9k=",
    ),
    (
        8,
        0,
        "/9j/9wALCAAMABQBAREA/9oACAEBAAAAAPoAAA21v/9/6TLMFvY2+7Lda0AAAHOAAAB07zY7lugAAA6EkugAAA3gAAAOJdwh\
         5wg3QAAAby4mjRoAAADnAAAA6NhJ2ZMAAAHMAAABzSAAAA61u3QrwAAAOQwAAAOoKvd/k/8FG6+AQAAAcASuAwuBf4D/2Q==",
    ),
    (
        8,
        3,
        "/9j/9wALCAAMABQBAREA/9oACAEBAAMAAPoAHX/9VUk276HAAAtmRByAAAGC3AADAAHQiS5O4AAdHDo4hvZnHkERczEgAAAM\
         AAAADBu8Tn+4YDAAB4an/v/Z",
    ),
    (
        12,
        0,
        "/9j/9wALDAAMABQBAREA/9oACAEBAAAAAPoAAAAA1bQYMMMYxjMzPZEKLBCohWMC0Ie4MCBBguCCCAAAAADWcAAAAADWnBBm\
         GBHGArghggAAAAA1oQIIlwgAAAAA1eAAAAAA1iRhRgFOMCMBUuIAAAAANXkGFIgQBaCNACzwAAAAAa0bxGzAujQAAAAAayjZ\
         0gAAAAAGtaDcYhCBQMQjZMwAAA1TasLjGMwKARmYRtGDCuMBWAAAAADWAbKmAoGAgmApf4D/2Q==",
    ),
    (
        16,
        0,
        "/9j/9wALEAAMABQBAREA//gADQH//wASAEMBFABA/9oACAEBAAAAAPoAAAAAAGt4AwBgGAYDAYDAYGBgYHsCIBQFgCAUEQCC\
         wGAEGgIB7gDACAEAYAg4AgCAIAAAAAAANVnAAAAAAAbUgCAMwDACA4DABQcAQDAEAAAAAADaMAIAgJcAgAAAAAAa9AAAAAAA\
         2LAYBQGABQOAwAgMAFBLgIAAAAAAGvYAwCgRACAAg0AQGgAFWeAAAAAABtK4RAQsDAChoCKAAAAAAADVZRqzoEAAAAAAAbXg\
         DcBgIBAIAUAMBAI1ZMDAAACtU1asAuAwGAwMAKABAYGBgEatGAMArgYAKDAAAAAAABqsA1ZUDABQAwAQBAwAUC/w/9k=",
    ),
    (
        16,
        2,
        "/9j/9wALEAAMABQBAREA//gADQH//wAYAE0BIgBA/9oACAEBAAIAAPoAAAAASOAwEBAgQIIIIIIOwKAWAIAMCYAgBgPYFgBg\
         ECgIAAAAAAErAAAAACWQEDcCYFAAAAAAABiK4AwB3AAAMTAAAAAAAAMRRAYBIAYGChQUBuAQAAAAAlMAgEDAgIKAgoIAAAAA\
         AABiKgAARXmAoBQKAGBAMUAAAAABKoAAAAAAErgNwBBgiAKCigAxXzADgBgDBAwAgAAAABK4DuAGAEAAAAAAABiKAAAAAAlM\
         BgCBAkAP/v/Z",
    ),
];

/// 20 x 12 samples, with runs, noise and jumps over the whole range.
fn picture(bits: u32) -> impl Iterator<Item = u32> {
    let max = (1 << bits) - 1;
    (0..240).map(|index| (index % 20, index / 20)).map(move |(x, y)| match () {
        () if x < 7 || y > 9 => 0,
        () if x * y % 29 == 3 => max,
        () => (max / 3 + x + x * x * y % 5) & max,
    })
}

fn decoded(stream: &[u8]) -> anyhow::Result<Vec<u16>> {
    decode(stream, |width, height| {
        anyhow::ensure!((width, height) == (20, 12), "another size");
        Ok(())
    })
}

#[test]
fn samples_come_back_within_the_allowed_error() {
    for &(bits, near, stream) in STREAMS {
        let samples = decoded(&BASE64_STANDARD.decode(stream).unwrap()).unwrap();
        let errors = picture(bits).enumerate().map(|(index, wanted)| wanted.abs_diff(samples[index].into()));
        assert_eq!(errors.max(), Some(near), "{bits} bits");
    }
}

#[test]
fn cut_streams_are_refused_and_damaged_ones_cause_no_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    for (.., stream) in STREAMS {
        let stream = BASE64_STANDARD.decode(stream).unwrap();
        (0..stream.len() - 4).for_each(|length| assert!(decoded(&stream[..length]).is_err(), "{length}"));
        for _ in 0..5000 {
            let mut damaged = stream.clone();
            (0..2).for_each(|_| damaged[random.usize(..stream.len())] = random.u8(..));
            assert!(decoded(&damaged).ok().is_none_or(|samples| samples.len() == 240));
        }
    }
}
