//! The numbers of `docs/limits.md` are those that the program enforces.

use crate::program::Outcome;
use crate::support::Bench;

const VOLUME: &str = "{generate: clouds, dims: [4, 4, 4]}";
const SPHERE: &str = "{sphere: {radius: 1}}";

/// A row's limit, and the text by which a refusal names it.
fn stated(what: &str) -> (usize, String) {
    let page = include_str!("../../docs/limits.md");
    let row = page.lines().find_map(|line| line.strip_prefix(&format!("| {what} | ")));
    let text = row.unwrap_or_else(|| panic!("no row `{what}`")).split(" |").next().unwrap().replace(',', "");
    (text.parse::<bytesize::ByteSize>().unwrap().0 as usize, text)
}

fn listed(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

fn copies(count: usize, item: &str) -> String {
    listed(count, |_| item.into())
}

fn named(count: usize, item: &str) -> String {
    listed(count, |index| format!("n{index}: {item}"))
}

fn viewports(entries: &str) -> String {
    format!("volumes: {{v: {VOLUME}}}\nviewports: {{{entries}}}\n")
}

fn viewport(keys: &str) -> String {
    viewports(&format!("main: {{{keys}}}"))
}

fn volume(keys: &str) -> String {
    format!("volumes: {{v: {{generate: clouds, {keys}}}}}\nviewports: {{main: {{params: {{step: 100}}}}}}")
}

fn field(shape: &str) -> String {
    viewport(&format!("type: sdf, params: {{fields: {{a: {shape}}}}}"))
}

fn experiment(factors: &str, more: &str) -> String {
    format!("scene: base.yaml\nfactors: {{{factors}}}\n{more}")
}

fn check(text: &str) -> Outcome {
    let bench = Bench::new();
    bench.write("base.yaml", viewport(""));
    bench.write("scene.yaml", text);
    bench.run("check scene.yaml")
}

/// The file of a count passes at the limit, and is refused just past it.
#[track_caller]
fn holds(what: &str, file: impl Fn(usize) -> String) {
    let (limit, text) = stated(what);
    check(&file(limit)).succeeds();
    check(&file(limit + 1)).fails(2, &[&text]);
}

/// The same for YAML that is no scene, and at the limit gets as far as its first key, `extra`.
#[track_caller]
fn holds_for_yaml(what: &str, value: impl Fn(usize) -> String) {
    let (limit, text) = stated(what);
    check(&format!("extra: {}", value(limit))).fails(2, &["unknown key `extra`"]);
    check(&format!("extra: {}", value(limit + 1))).fails(2, &[&format!("limit of {text}")]);
}

#[test]
fn yaml_is_limited_in_size_parts_and_depth() {
    // The key, the two maps or lists around the items, and the start and end of the stream and the document.
    holds_for_yaml("Parts of a YAML file", |parts| format!("[{}]", copies(parts - 9, "0")));
    holds_for_yaml("Nesting of lists and maps", |depth| "[".repeat(depth - 1) + &"]".repeat(depth - 1));
    holds_for_yaml("Nesting of lists and maps", |depth| format!("\n{}0", "- ".repeat(depth - 1)));
    holds_for_yaml("A scene or experiment file", |bytes| format!("0 #{}", "x".repeat(bytes - 10)));
    let depth = format!("limit of {}", stated("Nesting of lists and maps").1);
    for opener in ["[", "{a: ", "- "] {
        check(&opener.repeat(100_000)).fails(2, &[&depth]);
    }
}

#[test]
fn aliases_count_as_what_they_stand_for_and_may_be_many() {
    let level = |level: usize| format!("n{0}: &n{0} [{1}]\n", level + 1, copies(10, &format!("*n{level}")));
    let lists = format!("n0: &n0 0\n{}", (0..30).map(level).collect::<String>());
    check(&lists).fails(2, &["aliases", &stated("Parts of a YAML file").1]);
    let texts = format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), copies(100_000, "*a"));
    check(&texts).fails(2, &["aliases", &stated("Text in a YAML file").1]);
    let events = listed(200, |at| format!("{{at: {at}, set: *small}}"));
    let first = "{set: &small {device.budget: 1 MiB}}";
    check(&format!("{}timeline: {{events: [{first}, {events}]}}", viewport(""))).succeeds();
}

#[test]
fn a_long_key_is_not_repeated_for_each_value_below_it() {
    // That would take 1 TiB.
    let text = format!("? {}\n: [{}]", "x".repeat(8 << 20), copies(1 << 17, "0"));
    check(&text).fails(2, &["scene.yaml:1:", "unknown key"]);
}

#[test]
fn any_number_of_lines_can_be_commented_out() {
    let comments = "      # orbit: 5\n".repeat(5000);
    check(&format!("{}timeline:\n  events:\n    -\n{comments}      orbit: 1\n", viewport(""))).succeeds();
    let emptied = viewport("camera: , transfer: , params: , pacing: , clip: , layers: ");
    check(&format!("{emptied}device:\n  # budget: 1 MiB\ntimeline:\n  events:\n")).succeeds();
}

#[test]
fn volumes_are_limited_in_number_and_size() {
    holds("Volumes in a scene", |count| {
        format!("volumes: {{{}}}\nviewports: {{main: {{volume: n0}}}}", named(count, VOLUME))
    });
    holds("Voxels along an axis", |edge| volume(&format!("dims: [1, 1, {edge}]")));
    holds("Voxels along an axis", |edge| {
        volume(&format!("dims: [1, 1, 1024], enlarge: {}", edge as f64 / 1024.0))
    });
    let (bytes, _) = stated("One slice or chunk");
    let slice = |rows: usize| volume(&format!("type: uint8, dims: [65536, {rows}, 1]"));
    check(&slice(bytes >> 16)).succeeds();
    check(&slice((bytes >> 16) + 1)).fails(2, &["one slice", &bytes.to_string()]);
    let (bytes, size) = stated("A volume to enlarge");
    let enlarged = |slices: usize| volume(&format!("type: uint8, dims: [1024, 1024, {slices}], enlarge: 2"));
    check(&enlarged(bytes >> 20)).succeeds();
    check(&enlarged((bytes >> 20) + 1)).fails(2, &[&size]);
}

#[test]
fn a_volume_beyond_the_memory_is_refused_before_anything_is_made_for_it() {
    let bench = Bench::new();
    bench.write("scene.yaml", volume("dims: [16384, 16384, 16384]"));
    let document = voxbench::scene::Document::read(&bench.path("scene.yaml")).unwrap();
    let mut session = voxbench::session::Session::open(&document, Default::default()).unwrap();
    assert!(session.render("main").unwrap_err().to_string().contains("of host memory"));
    assert!(session.status().sets.is_empty());
}

#[test]
fn pictures_are_limited_in_number_size_and_steps() {
    holds("Viewports in a scene", |count| viewports(&named(count, "{}")));
    holds("Pixels along an edge of a picture", |edge| viewport(&format!("size: [1, {edge}]")));
    holds("Pixels of all viewports together", |pixels| {
        let (large, rest) = (named(pixels >> 26, "{size: [8192, 8192]}"), pixels % (1 << 26));
        viewports(&(large + &", more: {size: [1, 1]}".repeat(rest)))
    });
    let across = 400.0 * 3_f64.sqrt();
    holds("Steps of a ray", |steps| {
        viewport(&format!("params: {{step: {}}}", across / (steps as f64 - 0.25)))
            .replace("4, 4, 4", "400, 400, 400")
    });
}

#[test]
fn the_lists_of_a_viewport_are_limited() {
    holds("Layers in a viewport", |count| viewport(&format!("layers: [{}]", copies(count, "{volume: v}"))));
    holds("Clip planes in a viewport", |count| {
        viewport(&format!("clip: {{planes: [{}]}}", copies(count, "{point: [0, 0, 0], normal: [0, 0, 1]}")))
    });
    holds("Lights in a viewport", |count| {
        viewport(&format!("params: {{lights: [{}]}}", copies(count, "{direction: [0, 0, 1]}")))
    });
    for (key, point) in
        [("points", "{value: 0, opacity: 1}"), ("gradient_opacity", "{magnitude: 0, opacity: 1}")]
    {
        holds("Points of a transfer function", |count| {
            viewport(&format!("transfer: {{{key}: [{}]}}", copies(count, point)))
        });
    }
    let presets = Bench::new();
    holds("Points of a preset", |count| {
        let points = listed(count, |index| format!("{index}, {}, 0, 0", index % 2));
        let file = presets.write(
            "preset.json",
            format!(r#"[{{"Name": "a", "ColorSpace": "RGB", "RGBPoints": [{points}]}}]"#),
        );
        viewport(&format!("transfer: {{path: {}}}", serde_json::json!(file)))
    });
    holds("The highest label number", |label| {
        viewport(&format!("type: labels, params: {{labels: {{{label}: {{opacity: 1}}}}}}"))
            .replace("clouds", "phantom-labels")
    });
    check(&viewport("pacing: {watch: [krls, krls]}")).fails(2, &["`krls` is listed twice"]);
}

#[test]
fn text_headers_and_preset_files_are_limited() {
    let (bench, (bytes, size)) = (Bench::new(), stated("A text header, preset file or label table"));
    let padding = " ".repeat(bytes + 1);
    bench.write("long.nrrd", format!("NRRD0004\n#{padding}"));
    bench.run("info long.nrrd").fails(2, &["long.nrrd", &size]);
    bench.write("long.json", padding);
    bench.write("scene.yaml", viewport("transfer: {path: long.json}"));
    bench.run("check scene.yaml").fails(2, &["long.json", &size]);
}

#[test]
fn distance_fields_are_limited() {
    holds("Distance fields in a viewport", |count| {
        viewport(&format!("type: sdf, params: {{fields: {{{}}}}}", named(count, SPHERE)))
    });
    holds("Shapes in those fields", |count| field(&format!("{{union: [{}]}}", copies(count - 1, SPHERE))));
    holds("Volumes that those fields sample", |count| {
        let shapes = listed(count, |index| format!("{{volume: {{name: n{index}}}}}"));
        field(&format!("{{union: [{shapes}]}}")).replace(&format!("v: {VOLUME}"), &named(count, VOLUME))
    });
    holds("Points of a polygon", |count| {
        let points = listed(count, |index| format!("[{index}, {}]", index * index));
        field(&format!("{{extrusion: {{height: 1, points: [{points}]}}}}"))
    });
    let clip = "clip: {min: [0, 0, 0], max: [1, 1, 1]}";
    holds("Octaves of noise", |count| field(&format!("{{noise: {{size: 1, octaves: {count}}}, {clip}}}")));
    holds("Characters of a field's expression", |count| {
        field(&format!("{{wgsl: '{:count$}', {clip}}}", "p.x"))
    });
}

#[test]
fn timelines_and_sweeps_are_limited() {
    holds("Frames of a timeline", |frames| format!("{}timeline: {{frames: {frames}}}", viewport("")));
    holds("Frames of a timeline", |end| {
        format!("{}timeline: {{events: [{{until: {end}, orbit: 1}}]}}", viewport(""))
    });
    holds("Factors of a sweep", |count| experiment(&named(count, "{only: {}}"), ""));
    let factor = "device.budget: [1 MiB]";
    holds("Runs of a sweep", |runs| experiment(factor, &format!("repeats: {runs}")));
    holds("Warm-up frames of a sweep", |frames| experiment(factor, &format!("warmup: {frames}")));
}

#[test]
fn arguments_are_limited() {
    let bench = Bench::new();
    bench.write("scene.yaml", viewport("size: [1024, 1024]"));
    let refuses = |what: &str, arguments: fn(usize) -> String| {
        let (limit, text) = stated(what);
        bench.run(&arguments(limit + 1)).fails(2, &[&text]);
    };
    refuses("Names in a dotted key", |count| {
        format!("check scene.yaml --set {}=1", vec!["a"; count].join("."))
    });
    refuses("Repeats of a replay", |count| format!("replay scene.yaml -o run --repeats {count}"));
    refuses("Devices that share a frame", |count| format!("replay scene.yaml -o run --gpus {count}"));
    let (bytes, _) = stated("Pictures of a reference");
    let poses = format!("compare scene.yaml scene.yaml --reference --poses {}", (bytes >> 25) + 1);
    bench.run(&poses).fails(2, &[&format!("the limit is {}", voxbench::scene::Bytes(bytes as u64))]);
    refuses("Budgets of a what-if", |count| {
        format!(
            "what-if scene.yaml -o run --budgets {}",
            listed(count, |index| format!("{}MiB", index + 1)).replace(' ', "")
        )
    });
}

#[test]
fn plug_ins_are_limited_in_size_and_work() {
    let bench = Bench::new();
    bench.run("plugin new mine").succeeds();
    bench.write("mine/scene.yaml", viewport("type: mine"));
    let (shader, (bytes, size)) =
        (bench.text("mine/main.wgsl"), stated("A plug-in's shader, script or manifest"));
    bench.write("mine/main.wgsl", shader.clone() + &" ".repeat(bytes + 1 - shader.len()));
    bench.run("check mine/scene.yaml").fails(2, &["main.wgsl", &size]);
    bench.write("mine/main.wgsl", shader.clone() + &" ".repeat(bytes - shader.len()));
    bench.run("check mine/scene.yaml").succeeds();
    // Looking for a strategy runs the provider.
    bench.write("mine/scene.yaml", viewport("type: mine, strategy: own"));
    for (what, body) in [
        ("Operations in one call of a script", "loop {}"),
        ("Nested calls in a script", "provide(request)"),
        ("Items in a script's list", "let list = [0]; loop { list += list; }"),
    ] {
        bench.write("mine/script.rhai", format!("fn provide(request) {{ {body} }}"));
        bench.run("check mine/scene.yaml").fails(2, &["script.rhai", &format!(" {} ", stated(what).1)]);
    }
}
