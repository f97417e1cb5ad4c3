//! What a weather file says about a variable beside its voxels.

/// The mean length of a degree of latitude.
pub const METRES_PER_DEGREE: f64 = 111_195.0;

/// A variable's place on the globe and in the air, and what else its file holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Weather {
    /// The variable itself.
    pub variable: Variable,
    /// The variables of its file that may go with it, itself included.
    pub companions: Vec<Variable>,
    /// Where its columns stand.
    pub map: Map,
    /// What its slices are.
    pub levels: Levels,
}

/// One variable of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// What the scene key `variable` calls it.
    pub name: String,
    /// As the file spells them; empty if it does not say.
    pub units: String,
    /// What it measures, if that is recognised.
    pub quantity: Option<Quantity>,
    /// Whether one copy serves every time step.
    pub timeless: bool,
}

/// What a variable measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// The liquid water of clouds.
    Liquid,
    /// The ice of clouds.
    Ice,
    /// The air's temperature.
    Temperature,
    /// The air's pressure.
    Pressure,
    /// The pressure at the ground.
    SurfacePressure,
    /// The natural logarithm of that in pascals.
    LogSurfacePressure,
    /// Each column's longitude.
    Longitude,
    /// Each column's latitude.
    Latitude,
}

/// Where a variable's columns stand.
#[derive(Clone, Debug, PartialEq)]
pub enum Map {
    /// The longitude of each x and the latitude of each y.
    Degrees([Vec<f64>; 2]),
    /// On a map projection, about this many metres apart along x and y. A negative step runs west or south.
    Projected([f64; 2]),
    /// The file does not say, or not in a way that is understood.
    Unknown,
}

/// What a variable's slices are. Pressures are in pascals.
#[derive(Clone, Debug, PartialEq)]
pub enum Levels {
    /// Each has one pressure.
    Pressure(Vec<f64>),
    /// Hybrid sigma-pressure levels: a slice lies at `a + b * surface pressure`.
    Hybrid {
        /// Each slice's level, as the model counts them.
        numbers: Vec<f64>,
        /// Each slice's `a` and `b`, if the file has them.
        coefficients: Option<Vec<[f64; 2]>>,
    },
    /// Another variable has each voxel's pressure.
    Auxiliary {
        /// Its lowest value in the first time step, if that is known.
        top: Option<f64>,
    },
    /// Anything else, such as heights or depths.
    Other,
}

/// The CF standard names and the names in the files of ECMWF, NCEP, CAM, ICON, MERRA and CMIP.
const NAMES: &[(Quantity, &[&str])] = &[
    (
        Quantity::Liquid,
        &[
            "mass_fraction_of_cloud_liquid_water_in_air",
            "cloud_liquid_water_mixing_ratio",
            "mass_concentration_of_cloud_liquid_water_in_air",
            "clwc",
            "clwmr",
            "qcloud",
            "cldliq",
            "qc",
            "ql",
            "clw",
        ],
    ),
    (
        Quantity::Ice,
        &[
            "mass_fraction_of_cloud_ice_in_air",
            "cloud_ice_mixing_ratio",
            "ciwc",
            "icmr",
            "qice",
            "cldice",
            "qi",
            "cli",
        ],
    ),
    (Quantity::Temperature, &["air_temperature", "t", "ta", "temp", "temperature"]),
    (Quantity::Pressure, &["air_pressure", "pres", "pfull", "pressure"]),
    (Quantity::SurfacePressure, &["surface_air_pressure", "sp", "ps", "psfc"]),
    (Quantity::LogSurfacePressure, &["lnsp"]),
    (Quantity::Longitude, &["longitude", "lon", "xlong"]),
    (Quantity::Latitude, &["latitude", "lat", "xlat"]),
];

impl Quantity {
    /// The quantity that usually goes by a name, in any case.
    pub fn named(name: &str) -> Option<Self> {
        let row = NAMES.iter().find(|(_, names)| names.iter().any(|known| known.eq_ignore_ascii_case(name)));
        row.map(|(quantity, _)| *quantity)
    }

    /// Whether it is the water of clouds.
    pub fn is_cloud(self) -> bool {
        matches!(self, Self::Liquid | Self::Ice)
    }
}

impl Variable {
    /// A variable that changes with time and is recognised by its name.
    pub fn new(name: &str, units: &str) -> Self {
        Self { name: name.into(), units: units.into(), quantity: Quantity::named(name), timeless: false }
    }
}

impl Weather {
    /// The first variable of its file that measures something.
    pub fn companion(&self, quantity: Quantity) -> Option<&Variable> {
        self.companions.iter().find(|variable| variable.quantity == Some(quantity))
    }
}

impl Levels {
    /// A model's level n lies midway between the half levels n - 1 and n, of which the first is the top
    /// of the air. Gives `a` and `b` for some levels, if there are half levels for all.
    pub fn between_half_levels(numbers: &[f64], a: &[f64], b: &[f64]) -> Option<Vec<[f64; 2]>> {
        let middle = |halves: &[f64], number: f64| {
            let below = (number.fract() == 0.0).then_some(number as usize)?;
            Some(halves.get(below.checked_sub(1)?)?.midpoint(*halves.get(below)?))
        };
        numbers.iter().map(|&number| Some([middle(a, number)?, middle(b, number)?])).collect()
    }
}

/// How many pascals a unit of pressure is.
pub fn pascals_in(units: &str) -> Option<f64> {
    match units.to_lowercase().as_str() {
        "pa" | "pascal" | "pascals" => Some(1.0),
        "hpa" | "mb" | "mbar" | "millibar" | "millibars" => Some(100.0),
        "kpa" => Some(1000.0),
        _ => None,
    }
}
