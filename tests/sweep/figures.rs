//! Reports and the figures beside them.

use crate::program::SLAB;
use crate::{column, experiment, number};

#[test]
fn every_figure_is_a_sound_svg_beside_its_csv_and_names_stay_text() {
    let name = "=1,</text><script>a()</script>&\\x01";
    let bench = experiment(
        &format!("\"{name}f\": {{\"{name}\": {{}}, b: {{device.budget: 8 KiB}}}}"),
        "reference: {}",
    );
    bench.write("scene.yaml", SLAB.replace("main:", &format!("\"{name}\":")) + "timeline: {frames: 3}");
    for (command, figures) in
        [("replay scene.yaml", 5), ("sweep experiment.yaml", 4), ("what-if scene.yaml", 3)]
    {
        let folder = command.split(' ').next().unwrap();
        bench.run(&format!("{command} -o {folder}")).succeeds();
        let report = bench.text(&format!("{folder}/report.html"));
        assert!(!report.contains("<script") && !report.contains("href") && report.contains("&lt;script&gt;"));
        let files: Vec<_> = std::fs::read_dir(bench.path(folder).join("figures"))
            .unwrap()
            .map(|file| file.unwrap().path())
            .collect();
        assert_eq!((files.len(), report.matches("<svg").count()), (2 * figures, figures), "{command}");
        for file in files.iter().filter(|file| file.extension().unwrap() == "svg") {
            let svg = std::fs::read_to_string(file).unwrap();
            assert!(
                !roxmltree::Document::parse(&svg)
                    .unwrap()
                    .descendants()
                    .any(|node| node.has_tag_name("script"))
            );
            assert!(report.contains(&svg[svg.find("<svg").unwrap()..]));
            let rows = bench.csv(file.with_extension("csv").to_str().unwrap());
            assert!(
                !rows.is_empty()
                    && rows.iter().flat_map(|row| row.values()).all(|cell| !cell.starts_with('='))
            );
        }
    }
    let marked = format!("'{}", name.replace("\\x01", "\x01"));
    assert_eq!(column(&bench.csv("sweep/results.csv"), &format!("{marked}f")), [&marked, "b"]);
}

#[test]
fn a_replays_figures_hold_the_numbers_of_its_table() {
    let bench = crate::slab("timeline: {frames: 6}");
    bench.run("replay scene.yaml -o run").succeeds();
    let times: Vec<f64> = bench.csv("run/frames.csv")[1..].iter().map(|row| number(row, "gpu_ms")).collect();
    let curve = bench.csv("run/figures/frame-time.csv");
    let plotted = curve.iter().filter(|row| row["series"] == "main, GPU").map(|row| number(row, "time_ms"));
    assert_eq!(plotted.collect::<Vec<_>>(), times);
    for row in bench.csv("run/figures/distribution.csv").iter().skip(1).step_by(2) {
        let count = times.iter().filter(|&&time| time <= number(row, "gpu_ms")).count();
        assert_eq!(number(row, "percent"), 20.0 * count as f64);
    }
}

#[test]
fn a_result_that_another_strategy_drew_is_warned_of_and_in_no_figure() {
    let bench = experiment("viewports.main.strategy: [full, half]", "repeats: 2\nreference: {frames: 1}");
    let said = bench.run("sweep experiment.yaml -o sweep --set device.budget=16KiB").succeeds().stderr;
    assert_eq!(said.matches("was refused").count(), 1, "{said}");
    assert!(
        said.contains("strategy: full) is in no figure: viewport `main`, frame 0: `full` was refused"),
        "{said}"
    );
    let rows = bench.csv("sweep/results.csv");
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row["refusal"].is_empty())), [false, true, false, true]);
    assert!(bench.text("sweep/report.html").contains("1 result(s) are in no figure"));
    let files = std::fs::read_dir(bench.path("sweep/figures")).unwrap().map(|file| file.unwrap().path());
    let tables = files.filter(|file| file.extension().unwrap() == "csv");
    let tables = Vec::from_iter(tables.map(|file| std::fs::read_to_string(file).unwrap()));
    assert_eq!(tables.len(), 4);
    assert!(tables.iter().all(|table| table.contains("half") && !table.contains("full")), "{tables:?}");

    bench.experiment("viewports.main.strategy: [full]", "");
    bench.run("sweep experiment.yaml -o none --set device.budget=16KiB").succeeds();
    assert!(!bench.text("none/report.html").contains("<svg"));
}
