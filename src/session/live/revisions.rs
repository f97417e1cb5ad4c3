//! The scene's earlier and later states, and how it stands to its file.

use std::sync::Arc;

use crate::scene::Document;

const MAX_STEPS: usize = 200;

/// How a live scene stands to its history and its file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Editing {
    /// Whether it has edits that no file has. Cameras, time steps and what a timeline did are not counted.
    pub unsaved: bool,
    /// Whether there is a step to take back.
    pub can_undo: bool,
    /// Whether a step has been taken back.
    pub can_redo: bool,
    /// Whether its file has changed under unsaved edits, and a [`Choice`] is awaited.
    pub conflict: bool,
    /// Differs whenever the edits do.
    pub revision: u64,
}

/// What to do about a file that has changed under unsaved edits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Drop the edits.
    File,
    /// Keep every value as it is here.
    Edits,
    /// Keep the edits, but for keys that the file changed too.
    Both,
}

/// Which way to go through the history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Travel {
    /// One step back.
    Undo,
    /// One step forward again.
    Redo,
}

#[derive(Clone)]
pub(super) struct State {
    pub document: Arc<Document>,
    /// Whether another program has written the file since. Its comments must outlive an undo.
    pub has_old_text: bool,
    revision: u64,
}

#[derive(Clone)]
pub(super) struct Revisions {
    /// The file as last read or written.
    pub on_disk: Arc<Document>,
    pub conflict: bool,
    /// Nearest last, for undo and for redo.
    stacks: [Vec<State>; 2],
    /// Whether the next edit belongs to the last one's step.
    in_step: bool,
    current: u64,
    saved: u64,
    highest: u64,
}

impl Revisions {
    pub fn new(document: &Document) -> Self {
        let (on_disk, stacks) = (document.as_written().into(), Default::default());
        Self { on_disk, conflict: false, stacks, in_step: false, current: 0, saved: 0, highest: 0 }
    }

    pub fn state(&self) -> Editing {
        let [can_undo, can_redo] = self.stacks.each_ref().map(|stack| !stack.is_empty());
        let (unsaved, conflict, revision) = (self.current != self.saved, self.conflict, self.current);
        Editing { unsaved, can_undo, can_redo, conflict, revision }
    }

    pub fn end_step(&mut self) {
        self.in_step = false;
    }

    /// Notes an edit of `before`. One that is no `work` can be undone, but needs no saving.
    pub fn note(&mut self, before: Document, is_work: bool) {
        let before = self.state_of(before);
        let [past, future] = &mut self.stacks;
        if !std::mem::replace(&mut self.in_step, true) {
            past.drain(..past.len().saturating_sub(MAX_STEPS - 1));
            past.push(before);
        }
        future.clear();
        if is_work {
            self.highest += 1;
            self.current = self.highest;
        }
    }

    /// Notes a change that is a step by itself.
    pub fn note_alone(&mut self, before: Document) {
        self.end_step();
        self.note(before, true);
        self.end_step();
    }

    /// Takes note of the file's new text, and of whether that is all that the scene says.
    pub fn note_file(&mut self, file: &Document, is_saved: bool) {
        (self.on_disk, self.conflict) = (file.as_written().into(), false);
        self.saved = if is_saved { self.current } else { u64::MAX };
        self.end_step();
    }

    /// Notes that another program has written the file.
    pub fn outdate_texts(&mut self) {
        self.stacks.iter_mut().flatten().for_each(|state| state.has_old_text = true);
    }

    fn state_of(&self, document: Document) -> State {
        State { document: document.into(), has_old_text: false, revision: self.current }
    }

    pub fn next(&self, travel: Travel) -> Option<&State> {
        self.stacks[travel as usize].last()
    }

    /// Notes that [`Self::next`] has taken the place of `left`.
    pub fn travel(&mut self, travel: Travel, left: Document) {
        let (Some(next), left) = (self.stacks[travel as usize].pop(), self.state_of(left)) else { return };
        self.stacks[1 - travel as usize].push(left);
        (self.current, self.in_step) = (next.revision, false);
    }
}
