//! The image metrics, against other implementations and against mathematics.

use voxbench::Picture;
use voxbench::glam::UVec2;
use voxbench::measure::compare::{ImageError, flip};

/// Two pictures, their PSNR, SSIM and mean FLIP, and FLIP at `PROBES`.
type Expected = (&'static str, &'static str, f64, f64, f64, [f32; 3]);

/// From `scripts/expected_metrics.py`, with scikit-image 0.26.0 and flip-evaluator 1.7.
const EXPECTED: [Expected; 5] = [
    ("ramp", "grainy", 22.705033, 0.906270800, 0.164134, [0.126009, 0.147781, 0.348943]),
    ("checks", "moved", 7.242759, 0.604618079, 0.295319, [0.137710, 0.277802, 0.182374]),
    ("ramp", "checks", 5.303450, 0.002451787, 0.772555, [0.979496, 0.901259, 0.984065]),
    ("dark", "ramp", 5.332009, 0.036070219, 0.881424, [0.206893, 0.877150, 0.988809]),
    ("green", "blue", 1.760913, 0.333399993, 1.000000, [1.000000, 1.000000, 1.000000]),
];
const SIZE: UVec2 = UVec2::new(53, 37);
const PROBES: [(u32, u32); 3] = [(0, 0), (20, 11), (52, 36)];

/// An opaque picture from a function of column, row and channel.
pub fn painted(size: UVec2, mut value: impl FnMut(u32, u32, u32) -> f32) -> Picture {
    let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x, y)));
    Picture {
        size,
        pixels: places.map(|(x, y)| [value(x, y, 0), value(x, y, 1), value(x, y, 2), 1.0]).collect(),
    }
}

pub fn pattern(name: &str) -> Picture {
    painted(SIZE, |x, y, c| {
        let ramp = (3 * x + 2 * y + 11 * c * c) % 256;
        let level = match name {
            "ramp" => ramp,
            "grainy" => (ramp + (x * x + 7 * y * x + 5 * c) % 13) % 256,
            "checks" => 255 * ((x / 5 + y / 3 + c / 2) % 2),
            "moved" => 255 * (((x + 1) / 5 + y / 3 + c / 2) % 2),
            "dark" => (x + y + c) % 9,
            "green" => 255 * u32::from(c == 1),
            "blue" => 255 * u32::from(c == 2),
            _ => unreachable!(),
        };
        level as f32 / 255.0
    })
}

#[test]
fn the_metrics_agree_with_scikit_image_and_the_authors_of_flip() {
    for (a, b, psnr, ssim, flip, probes) in EXPECTED {
        let (error, map) = ImageError::with_map(&pattern(a), &pattern(b)).unwrap();
        assert!((error.psnr - psnr).abs() < 1e-5, "{a}, {b}: {error:?}");
        assert!((error.ssim.unwrap() - ssim).abs() < 1e-8, "{a}, {b}: {error:?}");
        assert!((error.flip - flip).abs() < 2e-5, "{a}, {b}: {error:?}");
        for ((x, y), expected) in PROBES.into_iter().zip(probes) {
            let found = map.errors[(y * SIZE.x + x) as usize];
            assert!((found - expected).abs() < 2e-4, "{a}, {b} at {x}, {y}: {found}, not {expected}");
        }
    }
}

#[test]
fn at_any_size_the_metrics_are_symmetric_bounded_and_zero_for_the_same_picture() {
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..30 {
        let size = UVec2::new(random.u32(1..16), random.u32(1..16));
        let [a, b] = [(); 2].map(|()| painted(size, |_, _, _| random.f32()));
        let error = ImageError::between(&a, &b).unwrap();
        assert_eq!(error, ImageError::between(&b, &a).unwrap());
        assert!(error.flip > 0.0 && error.flip <= 1.0 && error.rmse() <= error.max_error, "{error:?}");
        let ssim = (size.min_element() >= 7).then_some(1.0);
        let none = ImageError { psnr: f64::INFINITY, ssim, flip: 0.0, max_error: 0.0, max_alpha_error: 0.0 };
        assert_eq!(ImageError::between(&a, &a).unwrap(), none);
    }
}

#[test]
fn a_sequence_pools_squared_errors_so_that_one_exact_frame_does_not_make_it_exact() {
    let grey = |level| painted(UVec2::splat(8), move |_, _, _| level);
    let frames = [0.0, 0.5].map(|level| ImageError::between(&grey(0.0), &grey(level)).unwrap());
    let pooled = ImageError::pooled(&frames).unwrap();
    assert!((pooled.rmse() - 0.125f64.sqrt()).abs() < 1e-12);
    assert_eq!((pooled.max_error, ImageError::pooled(&[])), (0.5, None));
}

#[test]
fn other_sizes_and_pixels_that_are_not_finite_are_refused() {
    let refusal = |b: &Picture| ImageError::between(&pattern("ramp"), b).unwrap_err().to_string();
    assert!(refusal(&painted(UVec2::new(4, 5), |_, _, _| 0.0)).contains("53 x 37 and 4 x 5"));
    let broken = painted(SIZE, |x, y, _| if (x, y) == (3, 2) { f32::NAN } else { 0.0 });
    assert!(refusal(&broken).contains("second picture is not finite in column 3 of row 2"));
}

/// The map is made in squares of 128 pixels, and those without a difference are left out.
#[test]
fn the_flip_error_around_a_spot_does_not_depend_on_where_it_lies() {
    let around = |x: u32, y: u32| {
        let size = UVec2::new(x + 15, y + 15);
        let spot =
            painted(size, |column, row, channel| if (column, row, channel) == (x, y, 0) { 1.0 } else { 0.2 });
        let map = flip(&spot, &painted(size, |_, _, _| 0.2));
        let rows = map.errors.chunks(size.x as usize).skip(y as usize - 14);
        rows.flat_map(|row| row[x as usize - 14..].to_vec()).collect::<Vec<_>>()
    };
    let expected = around(14, 14);
    assert!(expected[14 * 29 + 5] > 0.0, "the error reaches nine pixels");
    for (x, y) in [(127, 14), (14, 136), (119, 128)] {
        assert_eq!(around(x, y), expected, "at {x}, {y}");
    }
}
