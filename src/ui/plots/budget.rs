//! The plot of resident bytes against the budget.

use eframe::egui::Ui;
use egui_plot::{Line, LineStyle};

use super::axis::{FrameAxis, Scale};
use super::legend::{self, Mark};
use crate::scene::Bytes;
use crate::ui::colors::{ALARM, Colors, NEUTRAL};
use crate::ui::history::{History, Memory};

const MIB: f64 = 1024.0 * 1024.0;
/// A budget further above the usage than this is left off the scale, or it would flatten the usage.
const MOST_HEADROOM: f64 = 5.0;

pub fn show(ui: &mut Ui, axis: &mut FrameAxis, history: &History, _: &Colors) {
    let key = history.memory.last().into_iter().flat_map(|now| {
        [
            (Mark::Bar, NEUTRAL.gamma_multiply(0.6), format!("resident {}", Bytes(now.resident))),
            (Mark::Dashes, ALARM, format!("budget {}", Bytes(now.budget))),
        ]
    });
    legend::show(ui, ("Budget usage", "MiB"), key);

    // A value holds from its frame until the next.
    let steps = |bytes: fn(&Memory) -> u64| -> Vec<[f64; 2]> {
        let mut outline = history.memory.outline(&axis.frames(), |memory| bytes(memory) as f64);
        outline.dedup_by_key(|(_, memory)| bytes(memory));
        let ends = outline
            .iter()
            .skip(1)
            .map(|(frame, _)| *frame)
            .chain([axis.frames().end().min(history.frames as f64)]);
        let step = |((start, memory), end): (&(f64, Memory), f64)| {
            [*start, end.max(*start)].map(|frame| [frame, bytes(memory) as f64 / MIB])
        };
        outline.iter().zip(ends).flat_map(step).collect()
    };
    let (resident, budget) = (steps(|memory| memory.resident), steps(|memory| memory.budget));
    let most = resident.iter().map(|[_, mib]| *mib).fold(0.0, f64::max);
    let near = budget.iter().map(|[_, mib]| *mib).filter(|&mib| mib <= MOST_HEADROOM * most);
    let scale = Scale::up_to(near.chain([most]), "MiB");
    // Dashes are counted along the whole line, however far above the plot it runs.
    let ceiling = 2.0 * scale.range.end();
    let budget: Vec<_> = budget.into_iter().map(|[frame, mib]| [frame, mib.min(ceiling)]).collect();
    axis.plot(ui, scale, |plot| {
        for level in resident.chunks(2) {
            plot.line(Line::new("resident", level.to_vec()).color(NEUTRAL).fill(0.0).fill_alpha(0.25));
        }
        plot.line(Line::new("budget", budget).color(ALARM).width(1.5).style(LineStyle::dashed_dense()));
    });
}
