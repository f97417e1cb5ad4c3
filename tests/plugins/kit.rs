//! The conformance kit passes what is sound, and the command reports what is not.

use std::path::Path;

use voxbench::conformance;
use voxbench::plugin::Locations;
use voxbench::session::Options;

use crate::fixtures::{MARCH, assert_has, mine};

#[test]
fn every_folder_in_plugins_conforms() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR"));
    let locations = Locations { source: Some(source.into()), ..Locations::default() };
    let options = Options { locations, ..Options::default() };
    let folders: Vec<_> =
        source.join("plugins").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(folders.len() > 1);
    let failures = std::thread::scope(|scope| {
        let failures_of = |folder| {
            let findings = conformance::check(folder, options.clone(), |_| {}).unwrap();
            let failures = findings.into_iter().filter(|finding| finding.outcome.is_err());
            failures.map(|finding| format!("{folder:?}: {finding:?}")).collect::<Vec<_>>()
        };
        let runs: Vec<_> = folders.iter().map(|folder| scope.spawn(move || failures_of(folder))).collect();
        runs.into_iter().flat_map(|run| run.join().unwrap()).collect::<Vec<_>>()
    });
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn a_failed_check_ends_with_status_1_and_an_unreadable_plug_in_with_2() {
    let bench = mine(&[("main.wgsl", &format!("{MARCH}fn broken() -> f32 {{ return missing; }}\n"))]);
    let outcome = bench.run("check types/mine/ --plugins types");
    assert_has(&outcome.stdout, &["FAILED draws", &format!("main.wgsl:{}", MARCH.lines().count() + 1)]);
    outcome.fails(1, &["failed these checks: draws"]);

    bench.save("plugin.yaml", "version: 1\nmarches: true\nexact: [skp]\n");
    bench.run("check types/mine").fails(2, &["plugin.yaml:3:", "did you mean `skip`?"]);
    bench.save("plugin.yaml", "version: 2\n");
    bench.run("check types/mine").fails(2, &["plugin.yaml:1:", "version 1"]);
}
