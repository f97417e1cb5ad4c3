//! What a live session finds out beside its pictures, and only for as long as someone looks.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use glam::UVec2;

use super::Versions;
use crate::gpu::RayRecord;
use crate::pacing::RayDepths;
use crate::session::{DebugPicture, Session};
use crate::{Error, Result};

/// What is being looked at.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interest {
    /// The viewport whose ray depths are read back with each of its pictures.
    pub depths: Option<String>,
    /// The viewport and pixel whose ray is recorded whenever the pictures rest.
    pub ray: Option<(String, UVec2)>,
    /// The viewports of which debug pictures are then made.
    pub debugged: BTreeSet<String>,
}

/// Where a picture's rays were expected to end, and where they did.
#[derive(Clone, Debug, PartialEq)]
pub struct DepthPair {
    /// By a predictor, on a coarse grid.
    pub estimated: RayDepths,
    /// By the shader, per pixel.
    pub real: RayDepths,
}

/// The answers to an [`Interest`]. Each is of the newest picture of its viewport.
#[derive(Clone, Default)]
pub struct Findings {
    /// The interest that they answer.
    pub interest: Interest,
    /// Unless none of the viewport's predictors estimates depths.
    pub depths: Option<Arc<DepthPair>>,
    /// Once it has been recorded.
    pub ray: Option<Result<Arc<RayRecord>>>,
    /// Those that have been made.
    pub debug_pictures: HashMap<String, Result<Arc<DebugPicture>>>,
    /// What saves did, which is measured whatever the interest.
    pub versions: Versions,
}

impl Findings {
    pub(super) fn turn_to(&mut self, interest: Interest, session: &mut Session) -> Result<()> {
        let before = std::mem::replace(&mut self.interest, interest);
        self.ray.take_if(|_| before.ray != self.interest.ray);
        self.debug_pictures.retain(|name, _| self.interest.debugged.contains(name));
        if before.depths != self.interest.depths {
            self.read_depths(session)?;
        }
        Ok(())
    }

    /// Hears that a viewport has a new picture.
    pub(super) fn renew(&mut self, viewport: &str, session: &mut Session) -> Result<()> {
        self.ray.take_if(|_| self.interest.ray.as_ref().is_some_and(|(name, _)| name == viewport));
        self.debug_pictures.remove(viewport);
        if self.interest.depths.as_deref() == Some(viewport) {
            self.read_depths(session)?;
        }
        Ok(())
    }

    pub(super) fn is_complete(&self) -> bool {
        self.ray.is_some() == self.interest.ray.is_some()
            && self.debug_pictures.len() == self.interest.debugged.len()
    }

    /// Makes one of the findings that need a picture at rest. Only a cancellation is an error.
    pub(super) fn find_next(&mut self, session: &mut Session) -> Result<()> {
        fn kept<T>(outcome: Result<T>) -> Result<Result<Arc<T>>> {
            if let Err(Error::Cancelled) = outcome {
                Err(Error::Cancelled)
            } else {
                Ok(outcome.map(Arc::new))
            }
        }
        let Interest { ray, debugged, .. } = &self.interest;
        if let Some((viewport, pixel)) = ray.as_ref().filter(|_| self.ray.is_none()) {
            self.ray = Some(kept(session.inspect_ray(viewport, *pixel))?);
        } else if let Some(viewport) = debugged.iter().find(|name| !self.debug_pictures.contains_key(*name)) {
            self.debug_pictures.insert(viewport.clone(), kept(session.debug_picture(viewport))?);
        }
        Ok(())
    }

    fn read_depths(&mut self, session: &mut Session) -> Result<()> {
        self.depths = None;
        let Some(viewport) = &self.interest.depths else { return Ok(()) };
        if let Some(estimated) = session.predicted_depth(viewport) {
            self.depths = Some(Arc::new(DepthPair { estimated, real: session.real_depth(viewport)? }));
        }
        Ok(())
    }
}
