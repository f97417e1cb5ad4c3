//! A plug-in's `script.rhai`: its provider, its selection and its driver.

mod driver;
mod engine;
mod hooks;
mod request;
mod strategies;
mod values;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rhai::{AST, CallFnOptions, Dynamic, EvalAltResult, FuncArgs, Position};

use super::sets::Scope;
use crate::{Error, Result, suggest};
use engine::ENGINE;
pub(super) use hooks::Scripted;

/// The script's name in a plug-in's folder.
pub(super) const FILE: &str = "script.rhai";

/// The functions that the host calls, with their parameters.
const HOOKS: [(&str, &[&str]); 4] = [
    ("provide", &["request"]),
    ("select", &["ready", "frame"]),
    ("prepare", &["view"]),
    ("finish", &["view", "feedback"]),
];

/// What a function gives back to a script. The engine adds the line to an error.
type Answer<T> = std::result::Result<T, Box<EvalAltResult>>;

/// A compiled script, and the failures that have stopped its hooks.
pub(super) struct Script {
    path: PathBuf,
    pub text: String,
    ast: AST,
    scope: Scope,
    stopped: Mutex<BTreeMap<&'static str, Error>>,
}

impl Script {
    pub fn compile(path: &Path, text: String, scope: Scope) -> Result<Self> {
        let mut script =
            Self { path: path.into(), text, ast: AST::empty(), scope, stopped: Mutex::default() };
        script.ast = ENGINE.compile(&script.text).map_err(|error| script.error(error.1, "", error.0))?;
        for function in script.ast.iter_functions() {
            let hook = HOOKS.iter().find(|(name, _)| *name == function.name);
            if let Some((name, params)) = hook.filter(|(_, params)| params.len() != function.params.len()) {
                let cause = format!("write it as `fn {name}({})`", params.join(", "));
                return Err(script.error(Position::NONE, name, cause));
            }
            // A mistyped hook would silently never run.
            let is_near = |name: &&str| strsim::damerau_levenshtein(name, function.name) == 1;
            let is_called = script.text.matches(&format!("{}(", function.name)).count() > 1;
            if let Some(meant) = HOOKS.iter().map(|(name, _)| *name).find(is_near).filter(|_| !is_called) {
                let cause = format!("nothing calls `{}`; {}", function.name, suggest(function.name, [meant]));
                return Err(script.error(Position::NONE, function.name, cause));
            }
        }
        Ok(script)
    }

    /// Why each hook that has been stopped was.
    pub fn problems(&self) -> Vec<Error> {
        self.stopped().values().cloned().collect()
    }

    fn stopped(&self) -> MutexGuard<'_, BTreeMap<&'static str, Error>> {
        self.stopped.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn has(&self, hook: &str) -> bool {
        self.ast.iter_functions().any(|function| function.name == hook)
    }

    fn runs(&self, hook: &str) -> bool {
        self.has(hook) && !self.stopped().contains_key(hook)
    }

    /// Calls a hook and reads its result. A failure of either stops the hook until the next reload.
    fn call<T>(
        &self,
        hook: &'static str,
        this: &mut Dynamic,
        arguments: impl FuncArgs,
        read: impl FnOnce(Dynamic) -> Answer<T>,
    ) -> Result<T> {
        let options = CallFnOptions::new().eval_ast(false).bind_this_ptr(this);
        let result =
            ENGINE.call_fn_with_options(options, &mut rhai::Scope::new(), &self.ast, hook, arguments);
        result.and_then(read).map_err(|failure| {
            let (at, cause) = engine::explain(*failure);
            let error = self.error(at, hook, format!("{cause}; `{hook}` is stopped until the next save"));
            self.stopped().entry(hook).or_insert(error).clone()
        })
    }

    /// An error at a position, or else at the line that starts a function.
    fn error(&self, at: Position, function: &str, cause: impl std::fmt::Display) -> Error {
        let starts = |line: &str| line.trim_start().starts_with(&format!("fn {function}"));
        let line = at.line().or_else(|| Some(self.text.lines().position(starts)? + 1)).unwrap_or(1);
        Error::at_line(&self.path, &self.text, line, cause)
    }
}
