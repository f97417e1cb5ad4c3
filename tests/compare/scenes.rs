//! Contenders, references and tuning, on the GPU.

use voxbench::measure::compare::{Comparison, Contender, Knob, Poses, Quantity, Reference, Timing, Tuning};
use voxbench::session::{Options, Session};
use voxbench::strategy::Load;

use crate::support::{Bench, Drive};

/// An unlit ball, whose edge is sharp enough for the step to matter.
const BALL: &str = "
volumes: {ball: {path: ball.npy}}
viewports:
  main:
    size: [24, 24]
    transfer: {points: [{value: 100, color: [1, 0, 0], opacity: 0}, {value: 160, color: [0, 1, 1], opacity: 0.7}]}
    params: {lighting: false}
";

/// A white cube of optical depth 1 that fills the picture.
const CUBE: &str = "
volumes: {cube: {path: cube.npy}}
viewports:
  main:
    size: [8, 8]
    camera: {position: [7.5, -50, 7.5], target: [7.5, 7.5, 7.5], height: 4}
    transfer: {unit: 16, points: [{value: 0, opacity: 0.6321206}]}
    params: {lighting: false}
";

fn bench() -> Bench {
    let bench = Bench::new();
    bench.volume("ball.npy", [32; 3], |at| {
        (400.0 - 24.0 * (at.as_vec3() - 14.0).length()).clamp(0.0, 255.0) as u8
    });
    bench.volume("cube.npy", [16; 3], |_| 1_u8);
    bench
}

fn open(bench: &Bench, yaml: &str, assignments: &[&str]) -> Contender {
    let mut document = bench.document(yaml).unwrap();
    assignments.iter().for_each(|assignment| document.assign(assignment).unwrap());
    Contender::open(&document, None, Options::default()).unwrap()
}

#[test]
fn a_reference_sheds_every_limit_and_halves_its_step_until_it_converges() {
    let (bench, poses) = (bench(), Poses::at(0));
    let limits = [
        "device.max_edge=8",
        "viewports.main.strategy=half",
        "viewports.main.params={lighting: false, tricubic: true, jitter: true, passes: 3}",
        "timeline.events=[{at: 0, set: {viewports.main.params.tolerance: 0.05}}]",
    ];
    let converge = |psnr| Reference::converge(open(&bench, BALL, &limits), &poses, psnr).unwrap();
    let reference = converge(70.0);
    let (last, earlier) = reference.convergence.halvings.split_last().unwrap();
    assert!(reference.convergence.converged && reference.convergence.losses.is_empty());
    assert!(last.change.psnr >= 70.0 && earlier.iter().all(|halving| halving.change.psnr < 70.0));
    assert_eq!(last.step, 0.125 / f64::from(1 << earlier.len()));
    let by_hand = format!("{{lighting: false, tricubic: true, stop_alpha: 1, step: {}}}", last.step);
    assert_eq!(
        *reference.picture(0).unwrap(),
        bench.open(BALL).set("viewports.main.params", &by_hand).main()
    );

    let hopeless = converge(300.0).convergence;
    assert_eq!((hopeless.converged, hopeless.halvings.len()), (false, 5));
}

#[test]
fn equal_error_finds_the_step_and_equal_memory_the_grid_of_the_other_side() {
    let (bench, poses) = (bench(), Poses::at(0));
    let reference = Reference::converge(open(&bench, BALL, &[]), &poses, 60.0).unwrap();
    let (mut a, mut b) = (open(&bench, BALL, &["viewports.main.params.step=1.3"]), open(&bench, BALL, &[]));
    let tuning =
        Tuning::equalise([&mut a, &mut b], Some(&reference), &poses, Quantity::Error, Knob::Step).unwrap();
    let [of_a, of_b] =
        [&mut a, &mut b].map(|side| side.shoot(0).unwrap().picture.psnr(reference.picture(0).unwrap()));
    assert!(tuning.matched && (of_a - of_b).abs() <= 0.1, "{tuning:?}");
    assert!((tuning.closest.value - 1.3).abs() < 0.2, "{tuning:?}");

    let (mut a, mut b) = (open(&bench, BALL, &["device.max_edge=20"]), open(&bench, BALL, &[]));
    let tuning = Tuning::equalise([&mut a, &mut b], None, &poses, Quantity::Memory, Knob::Grid).unwrap();
    assert_eq!((tuning.matched, tuning.closest.ratio), (true, 1.0), "{tuning:?}");
    assert_eq!(a.shoot(0).unwrap().picture, b.shoot(0).unwrap().picture);
}

#[test]
fn a_steady_error_is_no_flicker_and_a_change_of_error_is() {
    let bench = bench();
    let compare = |events: &str| {
        let mut a = open(&bench, CUBE, &["timeline.frames=4"]);
        let mut b = open(&bench, CUBE, &[&format!("timeline={{frames: 4, events: {events}}}")]);
        let poses = Poses::spread(2, a.timeline());
        Comparison::draw([&mut a, &mut b], None, &poses).unwrap().difference
    };
    let gap = (-1f64).exp() - (-2f64).exp();
    let steady = compare("[{at: 0, set: {viewports.main.transfer.unit: 8}}]");
    assert!((steady.error.rmse() - gap).abs() < 1e-3 && steady.flicker == Some(0.0), "{steady:?}");
    // Frames 0 and 2 are the poses. The error appears in one of the two steps that follow them.
    let sudden = compare("[{at: 3, set: {viewports.main.transfer.unit: 8}}]");
    assert!(
        sudden.error.max_error == 0.0 && (sudden.flicker.unwrap() - gap / 2f64.sqrt()).abs() < 1e-3,
        "{sudden:?}"
    );
}

#[test]
fn any_order_of_frames_gives_the_same_pictures_and_held_keys_outlast_the_timeline() {
    let bench = bench();
    let scene = format!(
        "{BALL}  other: {{size: [4, 4]}}
timeline:
  events:
    - {{until: 4, orbit: 90}}
    - {{at: 1, set: {{viewports.main.params.step: 3, viewports.other.type: mip}}}}
    - {{at: 3, paint: {{volume: ball, origin: [0, 0, 0], size: [9, 9, 9], value: 255}}}}"
    );
    let mut session = bench.open(&scene);
    let mut contender = open(&bench, &scene, &[]);
    contender.hold("viewports.main.params.step", 0.75).unwrap();
    let expected = contender.timeline().commands().map(|commands| {
        commands.iter().for_each(|command| session.apply(command).unwrap());
        session.set("viewports.main.params.step", "0.75").main()
    });
    let expected: Vec<_> = expected.collect();
    for frame in [2, 0, 1, 1, 3, 2, 3, 0] {
        assert!(contender.shoot(frame).unwrap().picture == expected[frame as usize], "frame {frame}");
    }
}

#[test]
fn a_reference_is_drawn_by_the_strategy_that_its_type_names() {
    let fields = "viewports: {main: {type: sdf, size: [16, 16], params: {atlas: 1, cell: 3, fields: {cube: {box: {size: [9, 9, 9]}}}}}}";
    let bench = Bench::new();
    let reference = Reference::converge(open(&bench, fields, &[]), &Poses::at(0), 60.0).unwrap();
    let mut session = bench.open(fields);
    assert!(*reference.picture(0).unwrap() != session.main());
    assert!(*reference.picture(0).unwrap() == session.set("viewports.main.strategy", "analytic").main());
}

#[test]
fn sides_share_the_voxels_of_a_file_but_no_edit_of_them() {
    let bench = bench();
    let voxels = |side: &Contender| {
        let slice = side.session().source("ball").unwrap().volume.slice(9).unwrap();
        slice.at_size([32; 2].into()).bytes().as_ptr()
    };
    let paint =
        "timeline.events=[{at: 1, paint: {volume: ball, origin: [0, 0, 0], size: [32, 32, 32], value: 0}}]";
    let mut first = open(&bench, BALL, &[paint]);
    let mut second = first.twin().unwrap();
    assert_eq!(voxels(&first), voxels(&second));
    let unpainted = open(&bench, BALL, &[]).shoot(0).unwrap().picture;
    assert!(first.shoot(1).unwrap().picture != unpainted);
    assert!(second.shoot(0).unwrap().picture == unpainted);
    assert!(first.twin().unwrap().shoot(0).unwrap().picture == unpainted);
}

#[test]
fn a_type_that_reads_piecewise_does_so_beside_and_after_one_that_read_the_whole() {
    let bench = bench();
    let (mut whole, mut bricks) = (bench.open(BALL), bench.document(BALL).unwrap());
    bricks.assign("viewports.main.type=bricked").unwrap();
    let beside = Session::open_beside(Some(&mut whole), &bricks, Options::default()).unwrap();
    whole.restart(&bricks).unwrap();
    assert!([beside, whole].iter().all(|session| session.source("ball").unwrap().load == Load::Piecewise));
}

#[test]
fn times_from_the_clock_of_the_host_come_with_a_warning() {
    let (bench, poses, mut options) = (bench(), Poses::at(0), Options::default());
    options.gpu.no_optional_features = true;
    let mut a = Contender::open(&bench.document(CUBE).unwrap(), None, options).unwrap();
    let mut b = a.twin().unwrap();
    let comparison = Comparison::draw([&mut a, &mut b], None, &poses).unwrap();
    assert!(comparison.warnings.is_empty());
    let timing = Timing::of([(); 3].map(|()| vec![1.0; 6]));
    assert!(comparison.with(None, timing).warnings[0].contains("host's clock"));
}
