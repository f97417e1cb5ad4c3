//! The part of a program that turns values into extinction, and steps into kilometres.

use voxbench::plugin::{Compute, Pass};

use super::optics::{Optics, Warmth};
use super::program::{Program, floats};
use super::space::Space;

impl Program<'_> {
    /// Adds what `air.wgsl` needs: the map's scale, and each layer's temperature and extinction.
    pub fn with_optics(mut self) -> Self {
        self.add_chart();
        let (air, mut warmths, mut extinctions) = (self.air, Vec::new(), Vec::new());
        for (index, optics) in air.optics.iter().enumerate() {
            warmths.push(match (optics.warmth(), self.warmths[index]) {
                (_, Some(field)) => format!("vec2f({field}.0, 0.0)"),
                (Some(Warmth::Kelvins(kelvins)), _) => {
                    format!("vec2f(-1.0, {}.x)", self.number([*kelvins; 4]))
                }
                _ => "vec2f(-1.0, 0.0)".into(),
            });
            extinctions.push(self.extinction(index, optics));
        }
        self.switch("warmth_of(index: u32) -> vec2f", &warmths);
        self.switch("extinction_at(index: u32, value: f32, opacity: f32, air: Air) -> f32", &extinctions);
        // The one that comes first by name, so that the order of the layers does not matter.
        let layers = self.request.view.layers;
        let clouds = (0..layers.len()).filter(|&index| air.optics[index].warmth().is_some());
        let first = clouds.min_by_key(|&index| &layers[index].volume).unwrap_or(0);
        let is_upright = self.request.view.params.get("paths") == "upright";
        self.text +=
            &format!("const MEASURING_LAYER: u32 = {first}u;\nconst UPRIGHT: bool = {is_upright};\n");
        self
    }

    /// Per kilometre.
    fn extinction(&mut self, index: usize, optics: &Optics) -> String {
        let (layer, params) = (&self.request.view.layers[index], self.request.view.params);
        let scale = layer.params.number("scale").unwrap_or(1.0);
        let cloud = match optics {
            Optics::Cloud(cloud) => cloud,
            Optics::Opacity { is_physical } => {
                let per_unit = if *is_physical { "extinction_of(opacity)" } else { "opacity" };
                return format!("{per_unit} * {}.x", self.number([scale * 1000.0 / layer.transfer.unit; 4]));
            }
        };
        let (choice, fixed) =
            if cloud.is_ice { ("crystals", "crystal_size") } else { ("droplets", "droplet_radius") };
        let own = self.number([cloud.grams, scale, params.number(fixed).unwrap_or_default(), 0.0]);
        // Packing leaves some values just below 0, and the sizes take roots of them.
        let content =
            format!("max(value, 0.0) * {own}.x{}", if cloud.per_mass { " * density(air)" } else { "" });
        let size = match params.get(choice).as_str() {
            Some("sea") => format!("martin_radius({content}, SEA)"),
            Some("land") => format!("martin_radius({content}, LAND)"),
            Some("sun-rikus") => format!("sun_rikus_size({content}, air)"),
            _ => format!("{own}.z"),
        };
        let phase = if cloud.is_ice { "ice" } else { "liquid" };
        format!("{own}.y * cloud_share(opacity) * {phase}_extinction({content}, {size})")
    }

    /// Adds where a position lies on the globe, and how many kilometres the box is wide and long there.
    fn add_chart(&mut self) {
        let Space { corners, is_projected, .. } = self.air.space;
        let (size, kilometres) = (self.air.space.size(), self.air.space.kilometres());
        let [bottom, change] = self.air.space.log_pressure();
        let extents = self.number([kilometres.x, kilometres.y, bottom, change]);
        let (degrees, widths) = match &self.air.chart {
            Some(volumes) => {
                let [(longitudes, x), (latitudes, y)] =
                    volumes.each_ref().map(|volume| self.voxels_of(volume));
                let (name, dims) =
                    (format!("{}/chart", longitudes.name), self.fitted((longitudes.dims + 1).with_z(4)));
                let fill = Compute {
                    passes: vec![Pass::new("atmosphere::fill_chart", [])],
                    inputs: vec![("longitudes".into(), longitudes), ("latitudes".into(), latitudes)],
                    data: [x.x, y.x, x.y, y.y].into_iter().flat_map(|it| (it as f32).to_ne_bytes()).collect(),
                    ..Compute::default()
                };
                let chart = self.texture(&floats(name, dims, fill));
                let pair = |first| format!("charted({chart}, across(0u, position).xy, {first}.0)");
                (pair(0), pair(2))
            }
            None if is_projected => ("vec2f(0.0)".into(), format!("{extents}.xy")),
            None => {
                let map = self.number([size.x, size.y, corners[0].x, corners[0].y]);
                let widths = format!("{extents}.xy * vec2f(cos(radians(on_globe(position).y)), 1.0)");
                (format!("position.xy * {map}.xy + {map}.zw"), widths)
            }
        };
        self.text += &format!(
            "fn on_globe(position: vec3f) -> vec2f {{ return {degrees}; }}\n\
             fn box_widths(position: vec3f) -> vec2f {{ return {widths}; }}\n\
             fn box_log_pressure() -> vec2f {{ return {extents}.zw; }}\n"
        );
    }
}
