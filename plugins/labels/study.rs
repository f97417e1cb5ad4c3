//! Works out which of a viewport's volumes are its labels, their weights and its anatomy.

use serde::Deserialize;
use voxbench::formats::presets;
use voxbench::plugin::{Expectation, Stage};
use voxbench::scene::{Flaw, LayerSpec, TransferSpec, VolumeSpec, read_value, require};
use voxbench::volume::{Grid, Header, Statistic, Statistics};

use super::modality;
use super::palette::Palette;

/// What a viewport with a label map keeps. Its only layer, if it has one, is the anatomy.
pub struct Study {
    /// The names of the volumes.
    pub labels: String,
    pub weights: Option<String>,
    pub palette: Palette,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Content {
    #[default]
    Auto,
    Labels,
    Weights,
    Continuous,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LayerParams {
    #[serde(default)]
    content: Content,
}

/// One of the viewport's volumes.
struct Part {
    layer: LayerSpec,
    /// The key that names it.
    key: String,
    content: Content,
    spec: VolumeSpec,
    header: Header,
}

pub fn is_vrdf(header: &Header) -> bool {
    header.format == "VRDF"
}

impl Part {
    /// Its content stays `Auto` unless the scene or the file says what it is.
    fn new(stage: &Stage, layer: LayerSpec, key: String, stated: Content) -> Self {
        let (spec, reader) = stage.volume(&layer.volume).expect("the host has opened it");
        let (spec, header) = (spec.clone(), reader.header().clone());
        let content = match stated {
            Content::Auto if header.labels => Content::Labels,
            Content::Auto if is_vrdf(&header) || spec.generate.is_some() => Content::Continuous,
            stated => stated,
        };
        Self { layer, key, content, spec, header }
    }

    fn open(
        stage: &mut Stage,
        name: &str,
        spec: VolumeSpec,
        key: &str,
        content: Content,
    ) -> Result<Self, Flaw> {
        stage.open(name, spec).map_err(|cause| (key.to_owned(), cause.to_string()))?;
        Ok(Self::new(stage, LayerSpec::of(name), key.into(), content))
    }

    fn has_transfer(&self) -> bool {
        self.layer.transfer != TransferSpec::default()
    }

    fn expecting(&self, test: fn(&Statistics) -> Result<(), String>) -> Expectation {
        Expectation { volume: self.layer.volume.clone(), key: self.key.clone(), test }
    }

    /// A VRDF file brings its own transfer function.
    fn into_layer(mut self, stage: &Stage) -> LayerSpec {
        let has_curve = |path: &_| presets::read(&stage.folder.join(path), None).is_ok();
        if is_vrdf(&self.header) && !self.has_transfer() {
            self.layer.transfer.path = self.spec.path.filter(has_curve);
        }
        self.layer
    }
}

pub fn stage(stage: &mut Stage) -> Result<(), Flaw> {
    let mut parts = parts(stage)?;
    let grids: Vec<_> = parts.iter().map(|part| part.header.grid).collect();
    stage.space = Grid::enclosing(&grids);
    let anatomy = take(&mut parts, Content::Continuous, "continuous volume")?;
    stage.layers = anatomy.map(|anatomy| anatomy.into_layer(stage)).into_iter().collect();
    let weights = take(&mut parts, Content::Weights, "volume of weights")?;
    let Some(labels) = take(&mut parts, Content::Labels, "label map")? else {
        return weights.map_or(Ok(()), |weights| Err((weights.key, "weights need a layer of labels".into())));
    };
    check_numbers_stay_whole(&labels)?;
    let weights = weights.map_or_else(|| weights_in_file(stage, &labels), |weights| Ok(Some(weights)))?;
    stage.needs.push(labels.layer.volume.clone());
    stage.expects.push(labels.expecting(are_labels));
    if let Some(weights) = &weights {
        let [own, wanted] = [weights, &labels].map(|part| part.header.grid);
        let tolerance = 1e-3 * wanted.spacing().min_element();
        let same =
            own.dims == wanted.dims && own.index_to_world.abs_diff_eq(wanted.index_to_world, tolerance);
        require(same, &weights.key, "weights must lie on the grid of their labels")?;
        stage.needs.push(weights.layer.volume.clone());
        stage.expects.push(weights.expecting(are_weights));
    }
    let palette = Palette::read(stage, &labels.spec, &labels.key)?;
    let weights = weights.map(|weights| weights.layer.volume);
    stage.keep(Study { labels: labels.layer.volume, weights, palette });
    Ok(())
}

/// The stated layers and the modality, none with its content left open.
fn parts(stage: &mut Stage) -> Result<Vec<Part>, Flaw> {
    let has_layers = !stage.viewport.layers.is_empty();
    let found = modality::find(stage)?.map(|path| {
        let (name, spec) =
            (path.display().to_string(), VolumeSpec { path: Some(path), ..VolumeSpec::default() });
        Part::open(stage, &name, spec, "params.modality", Content::Auto)
    });
    let found = found.transpose()?;

    let styles_labels = stage.params.get("labels").as_object().is_some_and(|labels| !labels.is_empty())
        || stage.params.get("solo").as_array().is_some_and(|solo| !solo.is_empty());
    let is_lone = stage.layers.len() == 1;
    let mut parts = Vec::new();
    for (index, layer) in std::mem::take(&mut stage.layers).into_iter().enumerate() {
        let place = if has_layers { format!("layers.{index}.") } else { String::new() };
        require(
            layer.isosurface.is_none(),
            format!("{place}isosurface"),
            "a layer of this type cannot be one",
        )?;
        let LayerParams { content } =
            read_value(&format!("{place}params"), &serde_json::json!(layer.params))?;
        let mut part = Part::new(stage, layer, format!("{place}volume"), content);
        // What the scene says outweighs what the file does.
        if content == Content::Auto && is_lone && part.has_transfer() && !styles_labels && found.is_none() {
            part.content = Content::Continuous;
        }
        parts.push(part);
    }

    if parts.iter().chain(&found).all(|part| part.content != Content::Labels) {
        let needs_labels = styles_labels || parts.len() > 1;
        let open = parts.iter_mut().filter(|part| part.content == Content::Auto);
        let likeliest = open.max_by_key(|part| !part.has_transfer());
        if let Some(part) = likeliest.filter(|part| needs_labels || !part.has_transfer()) {
            part.content = Content::Labels;
        }
    }
    parts
        .iter_mut()
        .filter(|part| part.content == Content::Auto)
        .for_each(|part| part.content = Content::Continuous);

    if let Some(mut found) = found {
        parts.retain(|part| has_layers && part.content != found.content);
        found.layer.transfer = stage.viewport.transfer.clone();
        parts.push(found);
    }
    Ok(parts)
}

fn take(parts: &mut Vec<Part>, content: Content, noun: &str) -> Result<Option<Part>, Flaw> {
    let mut taken = parts.extract_if(.., |part| part.content == content);
    match (taken.next(), taken.next()) {
        (Some(first), Some(second)) => {
            let advice = "a layer's `params.content` says what it is";
            Err((
                second.key,
                format!("a viewport has one {noun}, which is `{}`; {advice}", first.layer.volume),
            ))
        }
        (first, _) => Ok(first),
    }
}

/// The second channel of a weighted VRDF file.
fn weights_in_file(stage: &mut Stage, labels: &Part) -> Result<Option<Part>, Flaw> {
    let open = || {
        let spec = VolumeSpec { channel: Some(1), reduction: None, ..labels.spec.clone() };
        Part::open(stage, &format!("{}/weights", labels.layer.volume), spec, &labels.key, Content::Weights)
    };
    (is_vrdf(&labels.header) && labels.header.channels == 2).then(open).transpose()
}

fn check_numbers_stay_whole(Part { layer, key, spec, header, .. }: &Part) -> Result<(), Flaw> {
    let refusal =
        |stated: &str| format!("`{}` has `{stated}`, which would blend its label numbers", layer.volume);
    require(spec.reduction != Some(Statistic::Average), key, refusal("reduction: average"))?;
    require(header.labels || spec.enlarge.is_none_or(|factor| factor == 1.0), key, refusal("enlarge"))
}

fn are_labels(summary: &Statistics) -> Result<(), String> {
    let [low, high] = summary.range().unwrap_or_default();
    let (kind, value) = match summary.fraction {
        _ if low < 0.0 => ("negative", low),
        Some(fraction) => ("fractional", fraction),
        None if high > u16::MAX.into() => ("large", high),
        None => return Ok(()),
    };
    let advice = "a layer with `params: {content: continuous}` draws any values";
    Err(format!(
        "holds the {kind} value {}, but labels are whole numbers from 0 to 65535; {advice}",
        value as f32
    ))
}

fn are_weights(summary: &Statistics) -> Result<(), String> {
    match summary.range().unwrap_or_default().map(|end| end as f32) {
        [low, high] if low < 0.0 || high > 1.0 => {
            Err(format!("runs from {low} to {high}, but weights lie from 0 to 1"))
        }
        _ => Ok(()),
    }
}
