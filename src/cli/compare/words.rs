//! A comparison, for people.

use crate::cli::console;
use crate::measure::compare::{Comparison, Convergence, ImageError, Interval, Side, Speed, Timing, Tuning};
use crate::measure::table::word;
use crate::scene::Bytes;

/// Along a path, each pose may give up another amount.
const LISTED_LOSSES: usize = 4;

type Lines = Vec<(&'static str, String)>;

fn decibels(psnr: f64) -> String {
    if psnr.is_finite() { format!("{psnr:.2} dB") } else { "infinite".into() }
}

fn measures(error: &ImageError, flicker: Option<f64>) -> Lines {
    let mut lines = vec![
        ("PSNR", decibels(error.psnr)),
        ("SSIM", error.ssim.map_or("none below 7 pixels a side".into(), |ssim| format!("{ssim:.5}"))),
        ("FLIP", format!("{:.5}", error.flip)),
        ("max error", format!("{:.5}; {:.5} in alpha", error.max_error, error.max_alpha_error)),
    ];
    lines.extend(flicker.map(|flicker| ("flicker", format!("{flicker:.5}"))));
    lines
}

pub fn difference(error: &ImageError, flicker: Option<f64>) -> String {
    console::labelled(measures(error, flicker))
}

fn interval(Interval { median, low, high }: Interval, unit: &str) -> String {
    format!("{median:.3}{unit} ({low:.3} to {high:.3})")
}

fn costs(side: &Side, time: Option<Interval>, has_path: bool) -> Lines {
    let strategies = side.strategies.iter().cloned().collect::<Vec<_>>().join(", ");
    let mut lines = vec![
        ("drawn by", format!("{}, {strategies}", side.render_type)),
        ("step", side.step.map_or("none".into(), |step| step.to_string())),
        ("memory", Bytes(side.resident_bytes).to_string()),
    ];
    lines.extend(has_path.then(|| ("uploaded on path", Bytes(side.uploaded_bytes).to_string())));
    lines.extend(time.map(|time| ("GPU time", interval(time, " ms"))));
    lines
}

fn losses(side: &Side) -> String {
    let more = side.losses.len().saturating_sub(LISTED_LOSSES);
    let rest = (more > 0).then(|| format!("{more} more, which --json lists"));
    side.losses.iter().take(LISTED_LOSSES).cloned().chain(rest).collect::<Vec<_>>().join("; ")
}

fn side_by_side(heading: &str, a: Lines, b: Lines) -> String {
    let rows = a.into_iter().zip(b).map(|((label, a), (_, b))| (label, format!("{a:<34} {b}")));
    console::labelled([(heading, format!("{:<34} B", "A"))].into_iter().chain(rows))
}

fn convergence(reference: &Convergence) -> String {
    let state = if reference.converged { "converged" } else { "not converged" };
    let heading =
        ("Reference".to_owned(), format!("{}, {}: {state}", reference.render_type, reference.strategy));
    let halvings = reference.halvings.iter().map(|halving| {
        (
            format!("step {}", halving.step),
            format!("{} against twice that step", decibels(halving.change.psnr)),
        )
    });
    console::labelled([heading].into_iter().chain(halvings))
}

fn speed(timing: &Timing) -> String {
    let verdict = match timing.verdict {
        Speed::FirstFaster => format!("A is {:.2} times as fast", timing.ratio.median),
        Speed::SecondFaster => format!("B is {:.2} times as fast", timing.ratio.median.recip()),
        Speed::Indistinct => "no measurable difference".into(),
    };
    let noise =
        format!("{}: a noise floor of {:.1}%", interval(timing.a_against_a, ""), 100.0 * timing.noise_floor);
    console::labelled([
        ("Time", verdict),
        (
            "B over A",
            format!(
                "{}, at 95% confidence from {} repeats",
                interval(timing.ratio, ""),
                timing.samples_ms[0].len()
            ),
        ),
        ("A over A", noise),
    ])
}

fn tuned(tuning: &Tuning) -> String {
    let Tuning { key, closest, .. } = tuning;
    let key = shlex::try_quote(key).unwrap_or_default();
    format!("{key}={} gives B {:.3} times the {} of A", closest.value, closest.ratio, word(tuning.equal))
}

pub fn mismatch(tuning: &Tuning) -> String {
    format!("B could not be tuned to match A; at best, {}", tuned(tuning))
}

pub fn comparison(comparison: &Comparison) -> String {
    let Comparison { a, b, difference, timing, .. } = comparison;
    let has_path = difference.flicker.is_some();
    let frames = match comparison.poses.frames().len() {
        1 => format!("frame {}", comparison.worst.frame),
        count => format!("{count} poses; they differ most on frame {}", comparison.worst.frame),
    };
    let [of_a, of_b] =
        [(a, timing.as_ref().map(|timing| timing.a_ms)), (b, timing.as_ref().map(|timing| timing.b_ms))]
            .map(|(side, time)| costs(side, time, has_path));
    let errors = a.error.as_ref().zip(b.error.as_ref()).map(|(a, b)| {
        side_by_side("Against reference", measures(&a.error, a.flicker), measures(&b.error, b.flicker))
    });
    let losses = [("A gives up", a), ("B gives up", b)]
        .into_iter()
        .filter(|(_, side)| !side.losses.is_empty())
        .map(|(label, side)| (label, losses(side)));
    let paragraphs = [
        comparison.tuning.as_ref().map(|tuning| console::labelled([("Tuned", tuned(tuning))])),
        Some(
            console::labelled([("B against A", frames)])
                + &self::difference(&difference.error, difference.flicker),
        ),
        comparison.reference.as_ref().map(convergence),
        errors,
        Some(
            side_by_side("Cost", of_a, of_b)
                + &console::labelled(losses.chain([("adapter", a.adapter.clone())])),
        ),
        timing.as_ref().map(speed),
    ];
    paragraphs.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
