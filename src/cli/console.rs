//! Standard output, standard error and progress bars. A closed pipe is no error.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::{Arc, Mutex};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::session::OnProgress;
use crate::{Error, Result};

/// Writes a result.
pub fn print(text: &str) -> Result<()> {
    let mut output = std::io::stdout().lock();
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::input(format!("cannot write to standard output: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Writes a line for the user.
pub fn say(message: impl Display) {
    _ = writeln!(std::io::stderr(), "{message}");
}

/// Says why a result may mislead.
pub fn warn(warning: impl Display) {
    say(format!("warning: {warning}"));
}

/// Lines of a label and a value, with the values aligned.
pub fn labelled<L: Display>(lines: impl IntoIterator<Item = (L, String)>) -> String {
    lines.into_iter().map(|(label, value)| format!("{label:<18} {value}\n")).collect()
}

/// A bar that shows only on a terminal, and goes when it is dropped.
pub fn progress_bar(label: &str, count: u32, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len} {msg}, {eta} left");
    ProgressBar::new(count.into())
        .with_style(style.expect("the template is valid"))
        .with_prefix(label.to_owned())
        .with_message(unit)
        .with_finish(ProgressFinish::AndClear)
}

/// Shows a bar while a session reads a volume.
pub fn reading_progress() -> OnProgress {
    let shown = Mutex::new(None::<ProgressBar>);
    Arc::new(move |volume, read, slices| {
        let mut shown = shown.lock().expect("drawing a bar does not panic");
        shown.take_if(|bar| read >= slices || bar.prefix() != volume);
        if read < slices {
            shown.get_or_insert_with(|| progress_bar(volume, slices, "slices")).set_position(read.into());
        }
    })
}
