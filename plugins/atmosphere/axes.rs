//! The graticule's spacing, and the labels along the edges of the box.

use voxbench::volume::weather::METRES_PER_DEGREE;

use super::font;
use super::space::Space;
use super::staging::Atmosphere;

/// Of dots in a label, as in `axes.wgsl`.
const MOST_COLUMNS: usize = 52;
const MOST_LINES: f64 = 8.0;
/// In hectopascals, from the most wanted to the least.
const ROUND_PRESSURES: [f64; 21] = [
    1000.0, 500.0, 200.0, 100.0, 50.0, 20.0, 10.0, 1.0, 0.1, 0.01, 700.0, 300.0, 5.0, 850.0, 600.0, 400.0,
    250.0, 150.0, 925.0, 70.0, 30.0,
];
/// Labels of pressures are at least this part of the axis apart.
const PRESSURE_GAP: f64 = 0.17;

/// `Legend` of `axes.wgsl`.
pub fn legend(air: &Atmosphere) -> Vec<u8> {
    let space = &air.space;
    let spacing = graticule_spacing(space);
    let along = |axis| if space.is_projected { Vec::new() } else { degrees(space, axis, spacing) };
    let groups = [along(0), along(1), pressures(space)];
    let has_graticule = !space.is_projected || air.chart.is_some();
    let mut end = 0;
    let ends = groups.each_ref().map(|group| {
        end += group.len() as u32;
        end
    });
    let head = ends.into_iter().chain([(if has_graticule { spacing as f32 } else { 0.0 }).to_bits()]);
    let mut bytes: Vec<u8> = head.flat_map(u32::to_ne_bytes).collect();
    for (share, text) in groups.iter().flatten() {
        let mut columns = font::columns(text);
        bytes.extend(
            [*share as f32, columns.len().min(MOST_COLUMNS) as f32].map(f32::to_ne_bytes).as_flattened(),
        );
        columns.resize(MOST_COLUMNS, 0);
        bytes.extend(columns);
    }
    bytes
}

/// In degrees.
fn graticule_spacing(space: &Space) -> f64 {
    let least = space.kilometres().max_element() * 1000.0 / METRES_PER_DEGREE / MOST_LINES;
    let round = [0.001, 0.01, 0.1, 1.0].into_iter().flat_map(|power| [power, 2.0 * power, 5.0 * power]);
    round.chain([10.0, 15.0, 30.0]).find(|&spacing| spacing >= least).unwrap_or(60.0)
}

/// Each line's share of the way along an edge, and its label.
fn degrees(space: &Space, axis: usize, spacing: f64) -> Vec<(f64, String)> {
    let [low, high] = space.corners.map(|corner| corner[axis]);
    let label = |line: i32| {
        let value = f64::from(line) * spacing;
        let signed = ((value + 180.0).rem_euclid(360.0) * 1e3).round() / 1e3 - 180.0;
        let sides = [["W", "E"], ["S", "N"]][axis];
        let side = if signed == 0.0 || signed == -180.0 { "" } else { sides[usize::from(signed > 0.0)] };
        ((value - low) / (high - low), format!("{}{side}", signed.abs() as f32))
    };
    ((low / spacing).ceil() as i32..=(high / spacing).floor() as i32).map(label).collect()
}

/// The same up the box, with the unit on the highest.
fn pressures(space: &Space) -> Vec<(f64, String)> {
    let [bottom, change] = space.log_pressure();
    let ends = space
        .pressures
        .map(|pascals| if pascals > 1000.0 { (pascals / 100.0).round() } else { pascals / 100.0 });
    let mut labels: Vec<(f64, String)> = Vec::new();
    for (index, hectopascals) in ROUND_PRESSURES.into_iter().chain(ends).enumerate() {
        let share = ((hectopascals * 100.0).ln() - bottom) / change;
        let is_end = index >= ROUND_PRESSURES.len();
        let is_wanted = if is_end { labels.len() < 2 } else { (-1e-6..=1.0 + 1e-6).contains(&share) };
        if is_wanted && labels.iter().all(|(other, _)| (other - share).abs() >= PRESSURE_GAP) {
            labels.push((share, (hectopascals as f32).to_string()));
        }
    }
    labels.sort_by(|a, b| a.0.total_cmp(&b.0));
    labels.last_mut().into_iter().for_each(|(_, text)| *text += " hPa");
    labels
}
