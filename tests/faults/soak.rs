//! A short run of `benches/soak.rs`.

use crate::alone;
use crate::churn::Churn;
use crate::fixtures::eventually;

/// For the undo history and the saves' pictures, which are not at their limits yet, and for the
/// copies of the plug-in files that a watcher's late second report of a save leaves in a snapshot.
const HEAP_SLACK: usize = 600 << 10;

#[test]
fn memory_is_back_where_it_began_after_random_saves_resizes_budgets_and_files() {
    alone("", || {
        let mut churn = Churn::start(1);
        let start = churn.read();
        (0..40).for_each(|_| churn.act(true));
        // The second round does what the first did, so it finds every cache filled.
        let [middle, end] = [(); 2].map(|()| {
            churn.random.seed(2);
            (0..150).for_each(|_| churn.act(false));
            churn.go_back();
            churn.read()
        });
        println!("{start:?}\n{middle:?}\n{end:?}");
        // Threads that have been told to end may still hold memory.
        let is_back = || {
            let now = churn.read();
            (now.sets, now.objects) == (start.sets, start.objects) && now.heap < middle.heap + HEAP_SLACK
        };
        assert!(eventually(is_back));
        let (saved, shown) = (&churn.snapshot.findings.versions, &churn.snapshot.status.viewports);
        assert!(saved.contains_key("flat") && saved.keys().all(|name| shown.contains_key(name)));
    });
}

#[test]
fn new_variants_of_a_shader_push_out_old_ones() {
    let mut churn = Churn::start(1);
    let [first, second] = [1..60, 60..70].map(|forms| {
        forms.for_each(|form| churn.take_form(form));
        churn.read().pipelines
    });
    assert_eq!(first, second);
}
