//! `--help` of every command.

use crate::program::Outcome;
use crate::support::Bench;

/// The indented lines below a heading.
fn section<'a>(help: &'a str, heading: &'a str) -> impl Iterator<Item = &'a str> {
    let lines = help.lines().skip_while(move |line| *line != heading).skip(1);
    lines.map_while(|line| line.strip_prefix("  "))
}

#[test]
fn every_command_has_examples_whose_arguments_it_knows() {
    let bench = Bench::new();
    let (mut waiting, mut seen) = (vec![String::new()], Vec::new());
    while let Some(command) = waiting.pop() {
        let help = bench.run(&format!("{command} --help")).succeeds().stdout;
        let below = section(&help, "Commands:").filter_map(|line| line.split(' ').next());
        waiting.extend(below.filter(|name| *name != "help").map(|name| format!("{command} {name}")));

        let examples: Vec<_> = section(&help, "Examples:").collect();
        assert!(examples.iter().any(|line| line.starts_with(&format!("voxbench{command}"))), "{help}");
        for line in examples {
            let typed = line.split("  ").flat_map(|part| part.split(" > ")).next().unwrap();
            // Arguments are read in order, so a wrong one fails before the help is shown.
            let mut program = bench.command("");
            Outcome::of(program.args(&shlex::split(typed).unwrap()[1..]).arg("--help")).succeeds();
        }
        seen.push(command);
    }
    assert!(seen.contains(&" plugin new".into()), "{seen:?}");
    bench.run("render head --fram 3 --help").fails(2, &["--frame"]);
}
