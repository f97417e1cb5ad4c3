//! Several devices drawing one picture, each a box of it.

use std::thread;

use super::March;
use crate::Result;
use crate::pacing::{Balancer, Drawn, Part, PixelBox, Rig, Setting, Tape, Timing, Work};
use crate::scene::Balance;

/// Safe for colour-blind readers, as red, green, blue and strength.
const TINTS: [[u8; 4]; 4] = [[230, 159, 0, 90], [86, 180, 233, 90], [0, 158, 115, 90], [204, 121, 167, 90]];

/// One march per device. The picture ends up on the first one's canvas.
pub struct Team<'a, 'b> {
    /// At least one.
    pub marches: Vec<March<'a>>,
    /// Divides the picture.
    pub balancer: &'b mut Balancer,
    /// How.
    pub balance: Balance,
    /// Whether each device colours its part.
    pub tint: bool,
    /// Each device's time in the last pass.
    pub times_ms: Vec<f64>,
    /// What the passes are reported through.
    pub tape: &'b Tape,
    /// Whether a pass leaves nothing behind but its picture.
    pub can_skim: bool,
    /// What the shaders counted in the last pass, whatever the tape says.
    pub counted: Work,
}

impl Team<'_, '_> {
    /// What the shaders wrote to `feedback`, joined by bitwise or.
    pub fn feedback(&self) -> Vec<u32> {
        let join = |mut all: Vec<u32>, words: Vec<u32>| {
            all.resize(all.len().max(words.len()), 0);
            all.iter_mut().zip(words).for_each(|(joined, word)| *joined |= word);
            all
        };
        self.marches.iter().map(|march| march.feedback.clone()).fold(Vec::new(), join)
    }

    fn draw_shared(&mut self, setting: Setting, expected_ms: Option<f64>) -> Result<Drawn> {
        let boxes = self.balancer.split(self.marches[0].size(setting), self.balance);
        let tints = TINTS.iter().cycle().map(|&tint| if self.tint { tint } else { [0; 4] });
        let parts = thread::scope(|scope| {
            let jobs = self.marches.iter_mut().zip(&boxes).zip(tints);
            let running: Vec<_> = jobs
                .map(|((march, &area), tint)| {
                    scope.spawn(move || march.draw_box(setting, Part::All, expected_ms, area, tint))
                })
                .collect();
            running
                .into_iter()
                .map(|thread| thread.join().expect("drawing does not panic"))
                .collect::<Result<Vec<_>>>()
        })?;
        self.counted = parts.iter().fold(Work::default(), |sum, part| sum + part.probe + part.rest);
        let parts: Vec<_> = parts.into_iter().map(|part| self.tape.pass(part)).collect();
        self.balancer.learn(&parts);
        self.balancer.costs = March::cost_map(&self.marches, setting);
        self.times_ms = parts.iter().map(|part| part.timing.ms).collect();

        let mut joined = parts.into_iter().fold(Drawn::default(), |all, part| Drawn {
            probe: all.probe + part.probe,
            rest: all.rest + part.rest,
            timing: Timing::longest([all.timing, part.timing]),
            submissions: all.submissions.max(part.submissions),
        });
        let (first, others) = self.marches.split_first_mut().expect("a team has a march");
        for (other, &area) in others.iter_mut().zip(&boxes[1..]) {
            joined.timing += first.take_from(other, area)?;
        }
        Ok(Drawn { timing: self.tape.spent(joined.timing), ..joined })
    }
}

impl Rig for Team<'_, '_> {
    fn probe_share(&mut self, setting: Setting) -> Option<f64> {
        self.marches[0].probe_share(setting)
    }

    fn keeps_probe(&self) -> bool {
        self.marches.len() == 1
    }

    fn draw(&mut self, setting: Setting, part: Part, expected_ms: Option<f64>) -> Result<Drawn> {
        if let Some(taped) = (self.can_skim && self.marches.len() == 1).then(|| self.tape.skim()).flatten() {
            self.counted = taped.probe + taped.rest;
            return Ok(taped);
        }
        // Submissions that are sized for a faster GPU could hang this one.
        let expected_ms = expected_ms.filter(|_| !self.tape.is_playing());
        if part != Part::Probe && self.marches.len() > 1 {
            return self.draw_shared(setting, expected_ms);
        }
        let whole = PixelBox::whole(self.marches[0].size(setting));
        let drawn = self.marches[0].draw_box(setting, part, expected_ms, whole, [0; 4])?;
        if self.marches.len() > 1 {
            self.balancer.costs = March::cost_map(&self.marches[..1], setting);
        }
        self.counted = drawn.probe + drawn.rest;
        Ok(self.tape.pass(drawn))
    }
}
