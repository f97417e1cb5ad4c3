//! Steps through a timeline, one frame of it for each frame drawn, or else through time steps.

use std::time::Instant;

use crate::scene::{Command, Timeline};

/// Where a timeline stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Playback {
    /// Whether it advances.
    pub playing: bool,
    /// The frames that have been played.
    pub played: u32,
    /// The frames that it has.
    pub frames: u32,
}

pub(super) struct Player {
    pub timeline: Timeline,
    pub playback: Playback,
    /// The viewport whose time steps loop, and when the next is due.
    pub stepping: Option<(String, Instant)>,
    rest: Box<dyn Iterator<Item = Vec<Command>>>,
}

impl Player {
    /// Paused at the start.
    pub fn new(timeline: Timeline) -> Self {
        let playback = Playback { playing: false, played: 0, frames: timeline.frames() };
        Self { rest: Box::new(timeline.commands()), playback, timeline, stepping: None }
    }

    /// Playing after the end starts again.
    pub fn play(&mut self, playing: bool) {
        if playing && self.playback.played == self.playback.frames {
            *self = Self::new(self.timeline.clone());
        }
        (self.playback.playing, self.stepping) = (playing, None);
    }

    pub fn play_steps(&mut self, viewport: Option<String>) {
        self.playback.playing &= viewport.is_none();
        self.stepping = viewport.map(|viewport| (viewport, Instant::now()));
    }

    /// The next frame's commands. It pauses after the last.
    pub fn advance(&mut self) -> Vec<Command> {
        self.playback.played += 1;
        self.playback.playing = self.playback.played < self.playback.frames;
        self.rest.next().unwrap_or_default()
    }
}
