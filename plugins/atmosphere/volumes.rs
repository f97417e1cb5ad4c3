//! A volume with what its file and its scene say of the weather, and the volumes that go with it.

use voxbench::plugin::Stage;
use voxbench::scene::{VolumeSpec, WeatherSpec};
use voxbench::volume::Header;
use voxbench::volume::weather::{Quantity, Variable, Weather};

/// An open volume.
#[derive(Clone)]
pub struct Found {
    pub name: String,
    pub header: Header,
    /// What the scene states of it, or of the volume that it was opened for.
    pub stated: WeatherSpec,
    /// The volume of the scene that `stated` belongs to.
    owner: String,
    spec: VolumeSpec,
}

impl Found {
    /// A volume of the scene.
    pub fn listed(stage: &Stage, name: &str) -> Option<Self> {
        let (spec, (_, reader)) = (stage.scene.volumes.get(name)?, stage.volume(name)?);
        let (header, stated) = (reader.header().clone(), spec.weather.clone());
        Some(Self { name: name.into(), header, stated, owner: name.into(), spec: spec.clone() })
    }

    pub fn weather(&self) -> Option<&Weather> {
        self.header.weather.as_deref()
    }

    pub fn quantity(&self) -> Option<Quantity> {
        self.weather()?.variable.quantity
    }

    /// Whether neither its file nor its scene speaks of the weather.
    pub fn is_plain(&self) -> bool {
        self.weather().is_none() && self.stated.is_empty()
    }

    /// Whether the scene leaves it open which variable of the file is meant.
    pub fn is_whole_file(&self) -> bool {
        self.spec.variable.is_none()
    }

    /// The scene key that states something about it, quoted for a message.
    pub fn key(&self, key: &str) -> String {
        format!("`volumes.{}.weather.{key}`", self.owner)
    }

    /// What `read` makes of its units, which must be among `known`.
    pub fn in_units<T>(&self, known: &str, read: impl Fn(&str) -> Option<T>) -> Result<T, String> {
        let of_file = self.weather().map(|weather| &weather.variable.units);
        let units = self.stated.units.as_ref().or(of_file).map_or("", String::as_str);
        read(units).ok_or_else(|| {
            let fault =
                if units.is_empty() { "no units".into() } else { format!("the unknown units `{units}`") };
            let remedy = match self.name == self.owner {
                true => format!("state {}", self.key("units")),
                false => "list it under `volumes` and state its `weather.units`".into(),
            };
            format!("`{}` has {fault}; {remedy} as {known}", self.name)
        })
    }

    /// What a key of `weather` names: a volume of the scene, or else a variable of the same file.
    pub fn named(&self, stage: &mut Stage, key: &str, name: &str) -> Result<Self, String> {
        if let Some(listed) = Self::listed(stage, name) {
            return Ok(listed);
        }
        let variables = self.weather().map_or(&[][..], |weather| &weather.companions);
        let variable = variables.iter().find(|variable| variable.name == name).ok_or_else(|| {
            let known = stage.scene.volumes.keys().chain(variables.iter().map(|variable| &variable.name));
            let advice = voxbench::suggest(name, known);
            format!(
                "{} names `{name}`, which is no volume and no variable of the file; {advice}",
                self.key(key)
            )
        })?;
        self.sibling(stage, variable)
    }

    /// The variable of the same file that measures something.
    pub fn measuring(&self, stage: &mut Stage, quantity: Quantity) -> Result<Option<Self>, String> {
        let variable = self.weather().and_then(|weather| weather.companion(quantity));
        variable.map(|variable| self.sibling(stage, variable)).transpose()
    }

    /// Each variable of a file is opened once, however many volumes need it.
    fn sibling(&self, stage: &mut Stage, variable: &Variable) -> Result<Self, String> {
        let file_of = |spec: &VolumeSpec| VolumeSpec {
            variable: None,
            stream: None,
            weather: WeatherSpec::default(),
            ..spec.clone()
        };
        let (file, inherited) = (file_of(&self.spec), WeatherSpec { units: None, ..self.stated.clone() });
        let of_file = stage.scene.volumes.iter().filter(|(_, spec)| file_of(spec) == file);
        let of_file: Vec<_> = of_file.filter_map(|(name, _)| Self::listed(stage, name)).collect();
        if let Some(listed) =
            of_file.iter().find(|it| it.weather().is_some_and(|it| it.variable == *variable))
        {
            return Ok(listed.clone());
        }
        let is_coordinate = matches!(variable.quantity, Some(Quantity::Longitude | Quantity::Latitude));
        let spec = VolumeSpec {
            variable: Some(variable.name.clone()),
            time: if variable.timeless { 0 } else { file.time },
            channel: file.channel.filter(|_| !is_coordinate),
            ..file
        };
        let name = format!("{}:{}", of_file.first().map_or(&self.owner, |first| &first.name), variable.name);
        let header = stage.open(&name, spec.clone()).map_err(|cause| cause.to_string())?.header().clone();
        Ok(Self { name, header, stated: inherited, owner: self.owner.clone(), spec })
    }
}
