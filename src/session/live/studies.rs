//! What a live session finds out beside its pictures, and only for as long as someone looks.

use std::sync::Arc;

use crate::Result;
use crate::pacing::RayDepths;
use crate::session::Session;

/// What is being looked at.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interest {
    /// The viewport whose ray depths are read back with each of its pictures.
    pub depths: Option<String>,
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
}

impl Findings {
    pub(super) fn turn_to(&mut self, interest: Interest, session: &mut Session) -> Result<()> {
        let before = std::mem::replace(&mut self.interest, interest);
        if before.depths != self.interest.depths {
            self.read_depths(session)?;
        }
        Ok(())
    }

    /// Hears that a viewport has a new picture.
    pub(super) fn renew(&mut self, viewport: &str, session: &mut Session) -> Result<()> {
        if self.interest.depths.as_deref() == Some(viewport) {
            self.read_depths(session)?;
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
