//! Shell commands. Those of `voxbench` run in bash; of the others, only what they name is checked.

use std::fs::read_to_string;
use std::process::{Command, Output};

use anyhow::{Context, Result, bail, ensure};

use crate::support::Bench;
use crate::{in_repository, links, quick, stand_ins};

/// Programs that are neither run nor ours to check, each with the reason.
const FOREIGN: &[(&str, &str)] = &[("ffmpeg", "the tests do not need it installed")];

pub fn try_block(bench: &Bench, text: &str) -> Result<()> {
    text.replace("\\\n", " ").lines().try_for_each(|line| try_line(bench, line).context(line.to_owned()))
}

/// A command in a sentence may have placeholders, or be no more than a command's name.
pub fn try_span(bench: &Bench, code: &str) -> Result<()> {
    let words: Vec<_> = code.split(' ').collect();
    match words[..] {
        ["voxbench", ref rest @ ..] => {
            let is_placeholder = |word: &&str| word.starts_with(|c: char| c.is_ascii_uppercase() || c == '[');
            if rest.iter().any(is_placeholder) {
                return check_synopsis(bench, rest);
            }
            let is_name = rest.iter().all(|word| is_plain(word));
            run(bench, code).or_else(|error| match is_name && error.to_string().contains("Usage: ") {
                true => check_synopsis(bench, rest),
                false => Err(error),
            })
        }
        ["cargo" | "python" | "python3" | "source", _, ..] => try_line(bench, code),
        _ => links::check_path(words[0]),
    }
    .context(code.to_owned())
}

fn try_line(bench: &Bench, line: &str) -> Result<()> {
    let words = split(line)?;
    let words: Vec<_> = words.iter().map(String::as_str).skip_while(|word| word.contains('=')).collect();
    match words[..] {
        [] => Ok(()),
        ["voxbench" | "source", ..] => run(bench, line),
        ["cargo", ref rest @ ..] => check_cargo(rest),
        ["python" | "python3", script, ref rest @ ..] => check_options(script, rest),
        // Its options go on to another program, such as cargo or sbatch.
        [script, ..] if links::is_in_sources(script) => {
            words.iter().try_for_each(|word| links::check_path(word))
        }
        [program, ..] if FOREIGN.iter().any(|(name, _)| *name == program) => Ok(()),
        [program, ..] => bail!("`{program}` is not understood; teach tests/docs/shell.rs, or list it there"),
    }
}

fn split(line: &str) -> Result<Vec<String>> {
    shlex::split(line).context("a quote is not closed")
}

/// Runs a line, with stand-ins for its files and with small settings.
pub fn run(bench: &Bench, line: &str) -> Result<()> {
    let words = split(line)?;
    words.iter().try_for_each(|word| ensure_stays_inside(word))?;
    stand_ins::provide_for_command(bench, &words)?;
    let output = in_bash(bench, line, &quick::settings(bench, &words)?)?;
    let said = String::from_utf8_lossy(&output.stderr);
    // A window gets as far as asking for a display, which is after its scene has been checked.
    let wants_display = output.status.code() == Some(3) && said.contains("cannot open a window");
    ensure!(
        output.status.success() || wants_display,
        "{}\n{}{said}",
        output.status,
        String::from_utf8_lossy(&output.stdout)
    );
    Ok(())
}

pub fn ensure_stays_inside(word: &str) -> Result<()> {
    ensure!(!word.starts_with('/') && !word.contains("../"), "{word} lies outside the scratch folder");
    Ok(())
}

/// Each `voxbench` in the line gets the `settings` as its last arguments.
fn in_bash(bench: &Bench, line: &str, settings: &[String]) -> Result<Output> {
    let script = format!(r#"settings=("$@"); voxbench() {{ "$0" "$@" "${{settings[@]}}"; }}; {line}"#);
    Ok(Command::new("bash")
        .args(["-eo", "pipefail", "-c", &script, env!("CARGO_BIN_EXE_voxbench")])
        .args(settings)
        .current_dir(bench.path(""))
        .env("HOME", bench.path(""))
        .env("VOXBENCH_HOME", bench.path("home"))
        // Else each page's new home would start with no compiled shaders.
        .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"))
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .output()?)
}

fn is_plain(word: &str) -> bool {
    word.starts_with(char::is_lowercase) && word.chars().all(|c| c.is_lowercase() || c == '-')
}

fn long_options<'a>(words: &[&'a str]) -> impl Iterator<Item = &'a str> {
    words.iter().filter_map(|word| word.trim_matches(['[', ']']).strip_prefix("--")?.split('=').next())
}

/// The command must exist, and its help must have each option.
fn check_synopsis(bench: &Bench, words: &[&str]) -> Result<()> {
    let command: Vec<_> = words.iter().copied().take_while(|word| is_plain(word)).collect();
    let output = in_bash(bench, &format!("voxbench help {}", command.join(" ")), &[])?;
    ensure!(output.status.success(), "there is no such command");
    let help = String::from_utf8(output.stdout)?;
    for option in long_options(words).map(|name| format!("--{name}")) {
        ensure!(help.split_whitespace().any(|word| word == option), "it has no option {option}");
    }
    Ok(())
}

/// Building takes minutes, so this checks that the targets and features exist.
fn check_cargo(words: &[&str]) -> Result<()> {
    let mut halves = words.splitn(2, |word| *word == "--");
    let (own, passed_on) = (halves.next().unwrap_or_default(), halves.next().unwrap_or_default());
    let manifest = read_to_string(in_repository("Cargo.toml"))?;
    own.windows(2).try_for_each(|pair| match pair {
        ["--bench", name] if in_repository("benches").join(name).is_dir() => {
            check_options(&format!("benches/{name}/main.rs"), passed_on)
        }
        ["--bench", name] => check_options(&format!("benches/{name}.rs"), passed_on),
        ["--test", name] => links::check_path(&format!("tests/{name}")),
        ["--features", names] => names.split(',').try_for_each(|name| {
            ensure!(manifest.contains(&format!("\n{name} = [")), "there is no feature `{name}`");
            Ok(())
        }),
        _ => Ok(()),
    })
}

/// Each option must stand in the program's source, as a field for clap or a string for argparse.
fn check_options(program: &str, words: &[&str]) -> Result<()> {
    let source = read_to_string(in_repository(program)).context(program.to_owned())?;
    for name in long_options(words) {
        let spellings = [format!(" {}: ", name.replace('-', "_")), format!("\"--{name}\"")];
        ensure!(
            spellings.iter().any(|spelling| source.contains(spelling)),
            "{program} has no option --{name}"
        );
    }
    Ok(())
}
