//! Each mistake is named, with its place in the scene.

use crate::support::Bench;

const SCENE: &str = "volumes:
  map: {path: map.npy}
viewports:
  main:
    type: labels
    volume: map
    size: [8, 8]
";

#[test]
fn data_that_cannot_be_labels_is_refused() {
    for (value, cause) in
        [(1.5, "fractional value 1.5"), (-2.0, "negative value -2"), (70_000.0, "large value 70000")]
    {
        let bench = Bench::new();
        bench.volume("map.npy", [3; 3], |at| if at.element_sum() == 6 { value } else { 1.0_f32 });
        bench.write("scene.yaml", SCENE);
        for command in ["check scene.yaml", "render scene.yaml -o out.png"] {
            bench.run(command).fails(2, &["scene.yaml:6", "viewports.main.volume", cause]);
        }
        assert!(!bench.path("out.png").exists());
    }
}

#[test]
fn mistakes_in_the_scene_are_refused() {
    let bench = Bench::new();
    bench.volume("map.npy", [3; 3], |_| 2_u8).write("scene.yaml", SCENE);
    for (assignment, cause) in [
        ("viewports.main.params.labels.-1.visible=false", "labels.-1: a label is a whole number"),
        ("viewports.main.params.labels.65536.visible=false", "labels.65536: a label is a whole number"),
        ("viewports.main.params.labels.2.opacity=2", "labels.2.opacity: it runs from 0 to 1"),
        ("viewports.main.params.labels.2.color=[255,0,0]", "labels.2.color: red, green and blue"),
        ("viewports.main.params.labels.2.colour=[1,0,0]", "did you mean `color`"),
        ("viewports.main.params.solo=[2,2.5]", "solo.1: a label is a whole number"),
        ("viewports.main.params.table=none.txt", "params.table: the label table is not readable"),
        ("volumes.map.reduction=average", "would blend its label numbers"),
        ("volumes.map.enlarge=2", "would blend its label numbers"),
    ] {
        bench.run(&format!("check scene.yaml --set {assignment}")).fails(2, &[cause]);
    }
}

#[test]
fn layers_that_do_not_go_together_are_refused() {
    let bench = Bench::new();
    bench.volume("map.npy", [3; 3], |_| 2_u8).volume("other.npy", [4; 3], |_| 0_u8);
    for (layer, cause) in [
        ("{volume: other, params: {content: weights}}", "weights must lie on the grid of their labels"),
        ("{volume: map, params: {content: weights}}", "runs from 2 to 2, but weights lie from 0 to 1"),
        ("{volume: other, params: {content: labels}}", "a viewport has one label map"),
        ("{volume: other, isosurface: {value: 1}}", "surface"),
    ] {
        let volumes = "volumes: {map: {path: map.npy}, other: {path: other.npy}}";
        let layers = format!("[{{volume: map, params: {{content: labels}}}}, {layer}]");
        bench.write(
            "scene.yaml",
            format!("{volumes}\nviewports: {{main: {{type: labels, layers: {layers}}}}}"),
        );
        bench.run("check scene.yaml").fails(2, &["viewports.main.layers.1", cause]);
    }
}
