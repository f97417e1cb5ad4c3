//! `voxbench adapters` and `plugin list`.

use crate::support::Bench;

#[test]
fn adapters_are_listed_with_their_limits() {
    let bench = Bench::new();
    let first = &bench.run("adapters --json").json()[0];
    assert!(first["max_edge"].as_u64().unwrap() >= 256, "Vulkan promises this much");
    assert!(bench.run("adapters").succeeds().stdout.contains(first["name"].as_str().unwrap()));
}

#[test]
fn render_types_are_listed_and_a_broken_one_does_not_hide_the_others() {
    let bench = Bench::new();
    for (name, manifest) in [("good", "version: 1\ndescription: Mine"), ("bad", "version: 99")] {
        bench.write(&format!("types/{name}/plugin.yaml"), manifest);
        bench.write(&format!("types/{name}/main.wgsl"), "");
    }
    let outcome = bench.run("--plugins types plugin list").succeeds();
    let names: Vec<_> = outcome.stdout.lines().filter_map(|line| line.split(' ').next()).collect();
    assert!(["dvr", "plain", "mip", "isosurface", "slice", "good"].iter().all(|name| names.contains(name)));
    assert!(!names.contains(&"bad") && outcome.stderr.contains("plugin.yaml:1:"), "{outcome:?}");
    bench.run("plugin list --plugins nowhere").fails(2, &["nowhere"]);
}

#[cfg(unix)]
#[test]
fn bash_completes_a_shared_option_after_a_command() {
    let script = Bench::new().run("completions bash").succeeds().stdout;
    let ask = "COMP_WORDS=(voxbench replay --adap); COMP_CWORD=2; _voxbench voxbench --adap replay; echo $COMPREPLY";
    let answer =
        std::process::Command::new("bash").args(["-c", &format!("{script}\n{ask}")]).output().unwrap();
    assert_eq!(answer.stdout, b"--adapter\n");
}
