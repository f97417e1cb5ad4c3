//! A script's `prepare` and `finish` as a driver. What they keep between frames is their `this`.

use std::sync::Arc;

use glam::UVec3;
use rhai::{Array, Dynamic, Engine, Map};

use super::request::view_facts;
use super::values::{cast, read, read_dims};
use super::{Answer, Script};
use crate::strategy::{Driver, Outcome, QualityRecord, Update, View, Write};
use crate::{Result, suggest};

pub struct ScriptDriver {
    script: Arc<Script>,
    this: Dynamic,
    /// Of the strategy's base binding.
    dims: Option<UVec3>,
}

impl ScriptDriver {
    pub fn new(script: Arc<Script>, dims: Option<UVec3>) -> Self {
        Self { script, this: Map::new().into(), dims }
    }
}

impl Driver for ScriptDriver {
    /// No default could write what the shader expects, so a failure leaves the last picture.
    fn prepare(&mut self, view: &View) -> Result<Update> {
        let stopped = self.script.stopped().get("prepare").cloned();
        stopped.map_or(Ok(()), Err)?;
        self.script.call("prepare", &mut self.this, (view_facts(view),), read_update)
    }

    fn finish(&mut self, view: &View, feedback: &[u32]) -> Outcome {
        let call = || {
            let feedback: Array = feedback.iter().map(|&word| Dynamic::from_int(word.into())).collect();
            let read = |again| read::<Option<bool>>("the result", again);
            self.script.call("finish", &mut self.this, (view_facts(view), feedback), read)
        };
        let again = self.script.runs("finish").then(call) == Some(Ok(Some(true)));
        let source = view.sources[0];
        let dims = self.dims.unwrap_or(source.header().grid.dims);
        let loading = || QualityRecord {
            loading: true,
            ..QualityRecord::complete(source, dims, source.statistic.name())
        };
        Outcome { quality: again.then(loading) }
    }
}

/// The interpreter's own type for bytes would count each against the limit on lists.
#[derive(Clone)]
struct Bytes(Vec<u8>);

/// A [`Write`] that a script can copy.
#[derive(Clone)]
struct Texels(String, UVec3, UVec3, Vec<u8>);

fn read_update(result: Dynamic) -> Answer<Update> {
    let mut update = Update::default();
    if result.is_unit() {
        return Ok(update);
    }
    for (key, value) in cast::<Map>(result, "a map with `state` and `writes` as the result")? {
        match key.as_str() {
            "state" => update.state = cast::<Bytes>(value, "`floats(..)` or `words(..)` as `state`")?.0,
            "writes" => {
                for write in cast::<Array>(value, "a list as `writes`")? {
                    let Texels(binding, origin, size, bytes) = cast(write, "`texels(..)` in `writes`")?;
                    update.writes.push(Write { binding, origin, size, bytes });
                }
            }
            _ => return Err(format!("unknown key `{key}`; {}", suggest(&key, ["state", "writes"])).into()),
        }
    }
    Ok(update)
}

fn bytes_of<T: bytemuck::Pod + serde::de::DeserializeOwned>(numbers: Array) -> Answer<Bytes> {
    Ok(Bytes(bytemuck::cast_slice(&read::<Vec<T>>("the list", numbers)?).into()))
}

pub fn register(engine: &mut Engine) {
    engine
        .register_type_with_name::<Bytes>("Bytes")
        .register_type_with_name::<Texels>("Texels")
        .register_fn("floats", bytes_of::<f32>)
        .register_fn("words", bytes_of::<u32>)
        .register_fn("texels", |binding: &str, origin: Array, size: Array, bytes: Bytes| -> Answer<_> {
            Ok(Texels(binding.into(), read("the origin", origin)?, read_dims(size)?, bytes.0))
        });
}
