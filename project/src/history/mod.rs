//! Undo, as a list of the project's versions. No edit needs an inverse.

mod recipe;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

use spindle_formats::Documents;

use recipe::Recipe;

/// The last revision of any project, so that no two share one.
static REVISIONS: AtomicU64 = AtomicU64::new(0);

fn next_revision() -> u64 {
    REVISIONS.fetch_add(1, Ordering::Relaxed) + 1
}

const MOST_STEPS: usize = 1000;

pub(crate) struct History {
    now: Documents,
    done: Steps,
    undone: Steps,
    /// The gesture that made the last step, while it can still add to it.
    gesture: Option<u64>,
    revision: u64,
}

struct Step {
    name: String,
    /// The project on the far side of the step.
    documents: Documents,
}

/// A stack. Each step below the top holds only what sets it apart from the one above.
#[derive(Default)]
struct Steps {
    top: Option<Step>,
    below: VecDeque<(String, Recipe<Documents>)>,
}

impl Steps {
    fn push(&mut self, step: Step) {
        self.below.extend(self.top.take().map(|top| (top.name, recipe::documents(top.documents, &step.documents))));
        self.below.drain(..self.below.len().saturating_sub(MOST_STEPS - 1));
        self.top = Some(step);
    }

    fn pop(&mut self) -> Option<Step> {
        let step = self.top.take()?;
        self.top = self.below.pop_back().map(|(name, recipe)| Step { name, documents: recipe(&step.documents) });
        Some(step)
    }

    fn name(&self) -> Option<&str> {
        self.top.as_ref().map(|step| step.name.as_str())
    }
}

impl History {
    pub(crate) fn new(now: Documents) -> Self {
        Self { now, done: Steps::default(), undone: Steps::default(), gesture: None, revision: next_revision() }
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
            self.done.push(Step { name: name.to_owned(), documents: before });
        }
        self.gesture = gesture;
        // A drag that is back where it began has done nothing.
        if gesture.is_some()
            && self.done.top.as_ref().is_some_and(|step| step.documents.changed_files(&self.now).is_empty())
        {
            self.done.pop();
            self.gesture = None;
        }
        self.undone = Steps::default();
        self.revision = next_revision();
        result
    }

    pub(crate) fn undo(&mut self) {
        if let Some(step) = self.done.pop() {
            let back = self.cross(step);
            self.undone.push(back);
        }
    }

    pub(crate) fn redo(&mut self) {
        if let Some(step) = self.undone.pop() {
            let back = self.cross(step);
            self.done.push(back);
        }
    }

    /// Goes to the far side of a step, and gives the step that leads back.
    fn cross(&mut self, mut step: Step) -> Step {
        std::mem::swap(&mut self.now, &mut step.documents);
        self.gesture = None;
        self.revision = next_revision();
        step
    }

    pub(crate) fn undo_name(&self) -> Option<&str> {
        self.done.name()
    }

    pub(crate) fn redo_name(&self) -> Option<&str> {
        self.undone.name()
    }
}
