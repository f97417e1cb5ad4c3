//! The interpreter with its limits. It has no modules, files or clock, so a script repeats itself.

use std::sync::LazyLock;

use rhai::{Dynamic, Engine, EvalAltResult, Position};

use super::Answer;

/// Per call of a hook: some milliseconds.
const MAX_OPERATIONS: u64 = 200_000;
/// Nested items count, so this also bounds how deep the interpreter recurses to copy a value.
pub const MAX_LIST_ITEMS: usize = 4096;
const MAX_MAP_KEYS: usize = 1024;
const MAX_TEXT_BYTES: usize = 1 << 16;
const MAX_CALL_DEPTH: usize = 16;

pub static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let mut engine = Engine::new();
    engine
        .set_max_operations(MAX_OPERATIONS)
        .set_max_call_levels(MAX_CALL_DEPTH)
        .set_max_expr_depths(64, 64)
        .set_max_variables(1024)
        .set_max_string_size(MAX_TEXT_BYTES)
        .set_max_array_size(MAX_LIST_ITEMS)
        .set_max_map_size(MAX_MAP_KEYS)
        .set_strict_variables(true)
        .set_fail_on_invalid_map_property(true)
        .disable_symbol("eval")
        // Standard output is for results.
        .on_print(|text| eprintln!("{text}"))
        .on_debug(|text, _, at| eprintln!("{at}: {text}"));
    // One operation, however long it takes, so the limit above would not end it.
    engine.register_fn("sleep", |_: i64| refuse_sleep()).register_fn("sleep", |_: f64| refuse_sleep());
    super::request::register(&mut engine);
    super::strategies::register(&mut engine);
    super::driver::register(&mut engine);
    engine
});

fn refuse_sleep() -> Answer<Dynamic> {
    Err("a script cannot sleep".into())
}

/// The innermost place of a failure, and its cause. The interpreter keeps no place for an exceeded limit.
pub fn explain(mut failure: EvalAltResult) -> (Position, String) {
    let at = failure.take_position();
    let cause = match failure {
        EvalAltResult::ErrorInFunctionCall(_, _, inner, _) => {
            let (inner_at, cause) = explain(*inner);
            return (inner_at.or_else(at), cause);
        }
        EvalAltResult::ErrorTooManyOperations(_) => {
            format!("it had not ended after {MAX_OPERATIONS} operations")
        }
        EvalAltResult::ErrorStackOverflow(_) => format!("it nests more than {MAX_CALL_DEPTH} calls"),
        EvalAltResult::ErrorDataTooLarge(what, _) => format!(
            "{what} too large; the limits are {MAX_LIST_ITEMS} items, {MAX_MAP_KEYS} keys and {MAX_TEXT_BYTES} bytes of text"
        ),
        EvalAltResult::ErrorRuntime(thrown, _) => thrown.to_string(),
        other => other.to_string(),
    };
    (at, cause)
}
