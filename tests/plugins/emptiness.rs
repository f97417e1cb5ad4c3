//! A picture with nothing in it says why.

use crate::fixtures::assert_has;
use crate::support::{Bench, Drive};

#[test]
fn the_warning_comes_exactly_where_the_picture_is_empty() {
    let bench = Bench::new();
    bench.volume("mask.npy", [8; 3], |at| u8::from(at.min_element() > 1 && at.max_element() < 6));
    bench.volume("zeros.npy", [8; 3], |_| 0_u8).volume("nan.npy", [8; 3], |_| f32::NAN);
    let above =
        |value| format!("transfer: {{points: [{{value: {value}, opacity: 0}}, {{value: 2, opacity: 1}}]}}");
    let surface = |value| format!("layers: [{{volume: data, isosurface: {{value: {value}}}}}]");
    let cases: [(_, String, &[&str]); 13] = [
        ("mask", "type: isosurface".into(), &[]),
        ("mask", "type: isosurface, params: {iso: 300}".into(), &["`iso` is 300", "`data`", "from 0 to 1"]),
        ("mask", "type: isosurface, params: {iso: 0}".into(), &["`iso` is 0"]),
        ("mask", surface(0.5), &[]),
        ("mask", surface(-3.0), &["`isosurface.value` is -3"]),
        ("mask", above(0.5), &[]),
        ("mask", above(1.0), &["transfer function is clear", "from 0 to 1"]),
        ("mask", format!("type: slice, {}", above(1.0)), &[]),
        ("mask", "type: slice, params: {normal: z, offset: 4.1}".into(), &["plane misses"]),
        ("mask", "type: labels".into(), &[]),
        ("zeros", "type: labels".into(), &["no labels"]),
        ("zeros", "type: dvr".into(), &["transfer function is clear"]),
        ("nan", "type: mip".into(), &["every value of `data` is missing"]),
    ];
    let scene = |file: &str, keys: &str| {
        format!("volumes: {{data: {{path: {file}.npy}}}}\nviewports: {{main: {{size: [16, 16], {keys}}}}}")
    };
    let mut session = bench.open(&scene("mask", "type: isosurface"));
    for (file, keys, words) in cases {
        session.replace(&bench.document(&scene(file, &keys)).unwrap()).unwrap();
        let is_empty = session.main().pixels.iter().all(|pixel| pixel[3] == 0.0);
        let warnings = session.status().viewports["main"].warnings.join("; ");
        assert_eq!(
            (is_empty, warnings.is_empty()),
            (!words.is_empty(), words.is_empty()),
            "{keys}: {warnings}"
        );
        assert_has(&warnings, words);
    }
}
