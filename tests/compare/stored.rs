//! Pictures in files that other programs write.

use std::fs::File;

use npyz::{Order, WriterBuilder};
use voxbench::measure::compare::read_picture;

use crate::support::Bench;

#[test]
fn an_array_of_floats_is_a_picture_in_either_order_if_it_has_three_or_four_channels() {
    let bench = Bench::new();
    let read = |shape: [u64; 3], order| {
        let options = npyz::WriteOptions::<f64>::new().default_dtype().shape(&shape).order(order);
        let mut writer = options.writer(File::create(bench.path("a.npy")).unwrap()).begin_nd().unwrap();
        writer.extend((0..shape.iter().product()).map(|index: u64| index as f64)).unwrap();
        writer.finish().unwrap();
        read_picture(&bench.path("a.npy"))
            .unwrap()
            .map(|picture| (picture.size.to_array(), picture.pixel(1, 0)))
    };
    assert_eq!(read([2, 5, 4], Order::C), Some(([5, 2], [4.0, 5.0, 6.0, 7.0])));
    assert_eq!(read([2, 5, 3], Order::Fortran), Some(([5, 2], [2.0, 12.0, 22.0, 1.0])));
    assert_eq!(read([3, 5, 6], Order::Fortran), None);
}

#[test]
fn a_grey_png_keeps_its_sixteen_bits() {
    let bench = Bench::new();
    let mut encoder = png::Encoder::new(File::create(bench.path("a.png")).unwrap(), 1, 1);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.write_header().unwrap().write_image_data(&[1, 2]).unwrap();
    let grey = 258.0 / 65535.0;
    assert_eq!(read_picture(&bench.path("a.png")).unwrap().unwrap().pixels, [[grey, grey, grey, 1.0]]);
}
