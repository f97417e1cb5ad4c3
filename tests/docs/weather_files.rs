//! Weather on 2 x 2 columns and two pressure levels.

/// A classic NetCDF file with cloud water, rain and temperature.
pub fn netcdf() -> Vec<u8> {
    let words =
        |values: &[usize]| values.iter().flat_map(|&value| (value as u32).to_be_bytes()).collect::<Vec<_>>();
    let text =
        |text: &str| [words(&[text.len()]), text.into(), vec![0; text.len().wrapping_neg() % 4]].concat();
    let variables: [(&str, &str, &[usize], &[f32]); 6] = [
        ("level", "hPa", &[0], &[850.0, 500.0]),
        ("latitude", "degrees_north", &[1], &[40.0, 50.0]),
        ("longitude", "degrees_east", &[2], &[0.0, 10.0]),
        ("QCLOUD", "kg/kg", &[0, 1, 2], &[1e-4; 8]),
        ("QRAIN", "kg/kg", &[0, 1, 2], &[1e-3; 8]),
        ("temperature", "K", &[0, 1, 2], &[270.0; 8]),
    ];
    // The format's tags for a list of dimensions, variables or attributes, and for the types char and float.
    let [dimension_list, variable_list, attribute_list, char, float] = [10, 11, 12, 2, 5];
    let (mut header, mut data) = ([b"CDF\x01".to_vec(), words(&[0, dimension_list, 3])].concat(), Vec::new());
    variables[..3].iter().for_each(|(name, ..)| header.extend([text(name), words(&[2])].concat()));
    header.extend(words(&[0, 0, variable_list, variables.len()]));
    let data_start = 1024;
    for (name, units, dimensions, values) in variables {
        header.extend([text(name), words(&[dimensions.len()]), words(dimensions)].concat());
        header.extend([words(&[attribute_list, 1]), text("units"), words(&[char]), text(units)].concat());
        header.extend(words(&[float, 4 * values.len(), data_start + data.len()]));
        data.extend(values.iter().flat_map(|value| value.to_be_bytes()));
    }
    header.resize(data_start, 0);
    [header, data].concat()
}

/// GRIB 1 messages of ECMWF's temperature.
pub fn grib() -> Vec<u8> {
    let message = |hpa: u16| {
        let level = hpa.to_be_bytes();
        let product = [
            &[0, 0, 28, 128, 98, 1, 255, 128, 130, 100][..],
            &level,
            &[24, 1, 1, 0, 0, 1],
            &[0; 6],
            &[21, 0, 0, 0],
        ];
        // From 1 N 0 E to 0 N 1 E, in thousandths of a degree.
        let grid = [
            0, 0, 32, 0, 255, 0, 0, 2, 0, 2, 0, 3, 232, 0, 0, 0, 128, 0, 0, 0, 0, 3, 232, 3, 232, 3, 232, 0,
            0, 0, 0, 0,
        ];
        // A byte per value, added to 256.
        let values = [0, 0, 16, 8, 0, 0, 0x43, 0x10, 0, 0, 8, 0, 5, 10, 15, 0];
        [&b"GRIB\0\0\x58\x01"[..], &product.concat(), &grid, &values, b"7777"].concat()
    };
    [message(850), message(500)].concat()
}
