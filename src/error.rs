//! The one error type. Its variants are what callers tell apart: whose fault it was.

use std::fmt::Display;
use std::path::Path;

/// Why something could not be done. The text is written for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A scene, volume, shader or argument is wrong.
    #[error("{0}")]
    Input(String),
    /// There is no usable GPU, or the device failed.
    #[error("{0}")]
    Gpu(String),
    /// A check ran, and what it checked did not pass.
    #[error("{0}")]
    Failed(String),
    /// The caller asked for the work to stop.
    #[error("cancelled")]
    Cancelled,
}

/// The result of anything here that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Bad input that belongs to no file.
    pub fn input(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    /// Bad input, as `path: cause`.
    pub fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::Input(format!("{}: {cause}", path.display()))
    }

    /// Bad input, as `path:line: cause`, followed by that line of the file's text. Lines count from 1.
    pub fn at_line(path: &Path, text: &str, line: usize, cause: impl Display) -> Self {
        let quoted = text.lines().nth(line.saturating_sub(1)).unwrap_or_default().trim();
        Self::Input(format!("{}:{line}: {cause}\n{line:>5} | {quoted:.160}", path.display()))
    }
}

/// The end of a message about an unknown name: the closest known one, or else the choices.
pub fn suggest<S: AsRef<str>>(unknown: &str, known: impl IntoIterator<Item = S>) -> String {
    const MOST_LISTED: usize = 40;
    let known: Vec<S> = known.into_iter().collect();
    let names: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
    // A comparison takes the product of both lengths.
    let start = |name: &str| format!("{name:.200}").to_lowercase();
    let unknown = start(unknown);
    let likenesses = names.iter().map(|name| (strsim::jaro_winkler(&unknown, &start(name)), name));
    match (likenesses.max_by(|a, b| a.0.total_cmp(&b.0)), names.split_at(names.len().min(MOST_LISTED))) {
        (None, _) => "there are none".into(),
        (Some((likeness, best)), _) if likeness > 0.8 => format!("did you mean `{best}`?"),
        (_, (all, [])) => format!("the choices are `{}`", all.join("`, `")),
        (_, (first, rest)) => format!("the choices are `{}` and {} more", first.join("`, `"), rest.len()),
    }
}
