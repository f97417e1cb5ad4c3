//! Follows each page of the manual from top to bottom in a scratch folder, as a reader would.
//!
//! | Code block | What the test does |
//! |---|---|
//! | `sh`, or indented | Runs each `voxbench` line, and checks what other lines name; see [`shell`]. |
//! | `yaml` | Checks and plays a scene or a part of one, and checks an experiment; see [`yaml`]. |
//! | `LANGUAGE file=PATH`, `LANGUAGE append=PATH` | Writes the file. Its plug-in, if any, draws at the page's end. |
//! | `text` | Nothing: it is a formula or output, and must hold no command. |
//!
//! Any other block fails, so nothing is skipped unseen. Files that a page only names are [`stand_ins`].

mod links;
mod page;
mod quick;
mod reader;
mod shell;
mod stand_ins;
#[path = "../support/mod.rs"]
mod support;
mod weather_files;
mod yaml;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use libtest_mimic::{Arguments, Trial};

use page::Page;

fn main() -> ExitCode {
    let mut trials = vec![trial("the_readme_leads_to_every_page", || links::check_contents(&pages()?))];
    for path in pages().unwrap() {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        trials.push(trial(&format!("page::{name}"), move || reader::follow(&Page::read(&path)?)));
    }
    for &(name, text, message) in FAULTY_PAGES {
        trials.push(trial(&format!("catches::{name}"), move || {
            let outcome = reader::follow(&Page::parse(text, &in_repository("docs/faulty.md")));
            let said = format!("{:#}", outcome.err().ok_or(anyhow::anyhow!("the page passed"))?);
            anyhow::ensure!(said.contains(message), "expected `{message}` in: {said}");
            Ok(())
        }));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// Only on Linux can a window be kept from opening, by hiding the display.
fn trial(name: &str, test: impl FnOnce() -> Result<()> + Send + 'static) -> Trial {
    Trial::test(name, || test().map_err(|error| format!("{error:#}").into()))
        .with_ignored_flag(!cfg!(target_os = "linux"))
}

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn pages() -> Result<Vec<PathBuf>> {
    let mut pages = vec![in_repository("README.md")];
    for entry in in_repository("docs").read_dir()? {
        pages.push(entry?.path());
    }
    pages.retain(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages.sort();
    Ok(pages)
}

/// A name, a page, and a part of the message with which it must fail.
const FAULTY_PAGES: &[(&str, &str, &str)] = &[
    ("an_unknown_language", "```toml\na = 1\n```", "faulty.md:1"),
    ("an_unknown_program", "```sh\nfrobnicate\n```", "frobnicate"),
    ("a_command_in_text", "```text\nvoxbench adapters\n```", "belongs in an `sh` block"),
    ("a_wrong_option", "    voxbench render head -o a.png --fram 3", "--fram"),
    ("a_wrong_option_in_a_sentence", "Try `voxbench render SCENE --fram N`.", "--fram"),
    ("a_wrong_scene_for_the_window", "```sh\nvoxbench haed\n```", "neither a file nor a built-in scene"),
    ("a_run_that_was_never_made", "```sh\nvoxbench reproduce run\n```", "exit status: 2"),
    ("a_missing_benchmark", "```sh\ncargo bench --bench none\n```", "none"),
    ("a_wrong_option_of_a_benchmark", "```sh\ncargo bench --bench march -- --colour\n```", "--colour"),
    ("a_wrong_key", "```yaml\npacing: {controler: fixed}\n```", "controler"),
    ("a_wrong_alternative", "```yaml\ntransfer: {preset: mir}\ntransfer: {preset: mri}\n```", "mir"),
    ("a_wrong_timeline", "```yaml\ntimeline: {events: [{at: 9, set: {devise: 1}}]}\n```", "devise"),
    ("a_broken_shader", "`voxbench plugin new a`\n```wgsl append=a/main.wgsl\nfn\n```", "main.wgsl"),
    ("a_missing_page", "[a](none.md)", "none.md"),
    ("a_missing_anchor", "# One\n[a](#two)", "#two"),
    ("a_missing_source_file", "See `src/none.rs`.", "src/none.rs"),
];
