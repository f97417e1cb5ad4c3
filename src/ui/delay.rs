//! Notices when the pictures have been out of date for long enough to mislead.

use eframe::egui::Context;

/// A shorter wait is not marked, or the mark would flicker during every drag.
const NOTICEABLE_SECONDS: f64 = 0.4;

#[derive(Default)]
pub struct Delay {
    /// When the wait for the next frame began, by the interface's clock.
    since: Option<f64>,
    pub is_noticeable: bool,
}

impl Delay {
    pub fn follow(&mut self, context: &Context, is_behind: bool, has_new_frame: bool) {
        if let Some(seconds) = self.at(context.input(|input| input.time), is_behind, has_new_frame) {
            context.request_repaint_after_secs(seconds as f32);
        }
    }

    /// Returns the seconds until it will be noticeable.
    fn at(&mut self, now: f64, is_behind: bool, has_new_frame: bool) -> Option<f64> {
        self.since = is_behind.then(|| self.since.filter(|_| !has_new_frame).unwrap_or(now));
        let left = self.since.map(|since| since + NOTICEABLE_SECONDS - now);
        self.is_noticeable = left.is_some_and(|left| left <= 0.0);
        left.filter(|left| *left > 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_frame_is_noticed_and_a_drag_with_quick_ones_is_not() {
        let mut delay = Delay::default();
        let passes = [
            (0.0, true, false),
            (0.3, true, true),
            (0.6, true, false),
            (0.8, true, false),
            (0.9, false, true),
        ];
        let noticed = passes.map(|(now, is_behind, has_new_frame)| {
            delay.at(now, is_behind, has_new_frame);
            delay.is_noticeable
        });
        assert_eq!(noticed, [false, false, false, true, false]);
    }
}
