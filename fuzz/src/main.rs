//! Feeds libFuzzer's inputs to the parsers that `VOXFUZZ_PARSER` names; see `README.md`.

#![no_main]

mod parsers;

use std::path::{Component, Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::{env, fs, panic};

/// Where an input's files are written.
const FOLDER: &str = "input";

static INPUT: Mutex<Vec<u8>> = Mutex::new(Vec::new());

static PARSER: LazyLock<parsers::Parser> =
    LazyLock::new(|| parsers::named(&env::var("VOXFUZZ_PARSER").expect("fuzz/run sets VOXFUZZ_PARSER")));

libfuzzer_sys::fuzz_target!(init: start(), |input: &[u8]| {
    input.clone_into(&mut INPUT.lock().unwrap());
    if let Some((preamble, files)) = unpack(input) {
        let _ = panic::catch_unwind(|| PARSER(&preamble, &files));
    }
});

fn start() {
    LazyLock::force(&PARSER);
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    // The hook also sees the panics that the readers catch. It keeps one input per place, and the run goes on.
    panic::set_hook(Box::new(|panic| {
        let place = panic.location().unwrap();
        let file =
            format!("panic-{}-{}", Path::new(place.file()).file_name().unwrap().display(), place.line());
        if !Path::new(&file).exists() {
            eprintln!("{file}: {panic}\n{}", std::backtrace::Backtrace::capture());
            fs::write(file, &*INPUT.lock().unwrap()).unwrap();
        }
    }));
}

/// Writes the files of an input, which has the form that `tail -v` prints: `==> NAME <==` above each.
/// Returns the text before the first, and their paths.
fn unpack(input: &[u8]) -> Option<(String, Vec<PathBuf>)> {
    let _ = fs::remove_dir_all(FOLDER);
    let mut parts = Vec::new();
    let mut rest = input;
    while let Some((part, after)) = split(rest, b"\n==> ") {
        parts.push(part);
        rest = after;
    }
    parts.push(rest);
    let write = |part: &&[u8]| {
        let (name, content) = split(part, b" <==\n")?;
        let path = Path::new(FOLDER).join(str::from_utf8(name).ok()?);
        path.components().all(|part| matches!(part, Component::Normal(_))).then_some(())?;
        fs::create_dir_all(path.parent()?).and_then(|()| fs::write(&path, content)).ok()?;
        Some(path)
    };
    let files: Vec<_> = parts[1..].iter().map(write).collect::<Option<_>>()?;
    (!files.is_empty()).then(|| (String::from_utf8_lossy(parts[0]).into(), files))
}

fn split<'a>(bytes: &'a [u8], mark: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let at = memchr::memmem::find(bytes, mark)?;
    Some((&bytes[..at], &bytes[at + mark.len()..]))
}
