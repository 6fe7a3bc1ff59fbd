//! Undo, as a list of whole projects. They share the documents that a step did not touch.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

use spindle_formats::Documents;

/// The last revision of any project, so that no two share one.
static REVISIONS: AtomicU64 = AtomicU64::new(0);

fn next_revision() -> u64 {
    REVISIONS.fetch_add(1, Ordering::Relaxed) + 1
}

/// Each step holds a copy of the documents that it changed, so the oldest are let go.
const MOST_STEPS: usize = 1000;

pub(crate) struct History {
    now: Documents,
    done: VecDeque<Step>,
    undone: Vec<Step>,
    /// The gesture that made the last step, while it can still add to it.
    gesture: Option<u64>,
    revision: u64,
}

struct Step {
    name: String,
    /// The project on the far side of the step.
    documents: Documents,
}

impl History {
    pub(crate) fn new(now: Documents) -> Self {
        Self { now, done: VecDeque::new(), undone: Vec::new(), gesture: None, revision: next_revision() }
    }

    pub(crate) fn now(&self) -> &Documents {
        &self.now
    }

    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn edit<R>(&mut self, name: &str, gesture: Option<u64>, change: impl FnOnce(&mut Documents) -> R) -> R {
        let mut next = self.now.clone();
        let result = change(&mut next);
        if next.changed_files(&self.now).is_empty() {
            return result;
        }
        let before = std::mem::replace(&mut self.now, next);
        if gesture.is_none() || gesture != self.gesture {
            self.done.push_back(Step { name: name.to_owned(), documents: before });
            self.done.drain(..self.done.len().saturating_sub(MOST_STEPS));
        }
        self.gesture = gesture;
        // A drag that is back where it began has done nothing.
        if gesture.is_some()
            && self.done.pop_back_if(|step| step.documents.changed_files(&self.now).is_empty()).is_some()
        {
            self.gesture = None;
        }
        self.undone.clear();
        self.revision = next_revision();
        result
    }

    pub(crate) fn undo(&mut self) {
        let step = self.done.pop_back().map(|step| self.cross(step));
        self.undone.extend(step);
    }

    pub(crate) fn redo(&mut self) {
        let step = self.undone.pop().map(|step| self.cross(step));
        self.done.extend(step);
    }

    /// Goes to the far side of a step, and gives the step that leads back.
    fn cross(&mut self, mut step: Step) -> Step {
        std::mem::swap(&mut self.now, &mut step.documents);
        self.gesture = None;
        self.revision = next_revision();
        step
    }

    pub(crate) fn undo_name(&self) -> Option<&str> {
        self.done.back().map(|step| step.name.as_str())
    }

    pub(crate) fn redo_name(&self) -> Option<&str> {
        self.undone.last().map(|step| step.name.as_str())
    }
}
