//! `voxbench plugin new`, with a copy of the program that knows nothing of the source tree.

use std::process::Command;

use crate::fixtures::assert_has;
use crate::program::Outcome;
use crate::support::Bench;

/// Copies the program into a test's folder, and returns what runs it there.
fn installed(bench: &Bench) -> impl Fn(&[&str]) -> Outcome {
    let program = bench.path(&format!("voxbench{}", std::env::consts::EXE_SUFFIX));
    // By another process: a file that this one had open for writing could not be run while a test forks.
    assert!(Command::new("cp").arg(env!("CARGO_BIN_EXE_voxbench")).arg(&program).status().unwrap().success());
    move |arguments| Outcome::of(Command::new(&program).current_dir(bench.path("")).args(arguments))
}

#[test]
fn a_built_in_type_is_checked_in_its_source_tree() {
    let bench = Bench::new();
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/plugins/plain");
    let outcome = installed(&bench)(&["check", folder]).succeeds();
    assert_has(&outcome.stdout, &["ok     draws"]);
    assert_has(&outcome.stderr, &["mod.rs is not read"]);
}

#[test]
fn a_new_type_renders_conforms_and_follows_its_files_outside_the_checkout() {
    let bench = Bench::new();
    let run = installed(&bench);

    let printed = run(&["plugin", "new", "my types/null"]).succeeds().stdout;
    let [_, scene] = <[String; 2]>::try_from(shlex::split(&printed).unwrap()).unwrap();
    let render = || {
        run(&["render", &scene, "-o", "out.npy", "--set", "viewports.main.size=[32, 32]"]).succeeds();
        bench.npy("out.npy").1
    };
    let hazy = render();
    assert!(hazy.iter().any(|&channel| channel > 0.5));
    assert_has(&run(&["check", "my types/null"]).succeeds().stdout, &["`skip`, on 2 volumes"]);

    let shader = "my types/null/main.wgsl";
    bench.write(shader, bench.text(shader).replace("params.haze", "color"));
    assert_ne!(render(), hazy);
}

#[test]
fn nothing_is_overwritten_and_no_unusable_name_is_accepted() {
    let bench = Bench::new();
    bench.write("mine/main.wgsl", "mine");
    bench.run("plugin new mine").fails(2, &["not empty"]);
    assert_eq!(bench.text("mine/main.wgsl"), "mine");
    for (name, cause) in [("dvr", "try `my-dvr`"), ("voxbench", "taken"), ("a\"b", "only letters")] {
        bench.run(&format!("plugin new {name}")).fails(2, &[cause]);
        assert!(!bench.path(name).exists());
    }
}

#[test]
fn a_compiled_type_is_the_example_in_a_crate_that_cargo_accepts() {
    let bench = Bench::new();
    bench.run("plugin new fast --rust").succeeds();
    assert_has(
        &bench.text("fast/src/main.rs"),
        &["(\"fast\".into(), &Type)", "vec![env!(\"CARGO_MANIFEST_DIR\").into()]"],
    );
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(bench.path("fast")).args(["metadata", "--no-deps", "--offline", "--format-version=1"]);
    let dependency = &Outcome::of(&mut cargo).json()["packages"][0]["dependencies"][0];
    assert!(std::path::Path::new(dependency["path"].as_str().unwrap()).join("src/plugin").is_dir());

    bench
        .run("render fast/scene.yaml --plugins fast -o fast.png")
        .fails(2, &["lacks its Rust code", "cargo run"]);
    bench.run("plugin new other --rust --source nowhere").fails(2, &["nowhere", "--source"]);
}
