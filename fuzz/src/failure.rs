//! What went wrong with a case, be it a property that does not hold, a panic or a wild allocation.

use std::cell::RefCell;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::Marks;

/// Twice what the stated limits on texts, lists and logging let a run hold.
const MOST_BYTES: u64 = 1536 << 20;

#[derive(Clone, Debug)]
pub struct Failure {
    /// The same for two cases that fail in the same way.
    pub kind: String,
    pub detail: String,
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    pub(crate) fn new(kind: impl Into<String>, detail: impl fmt::Display) -> Self {
        Self { kind: kind.into(), detail: detail.to_string() }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind, self.detail)
    }
}

/// Fails unless the two are the same.
pub(crate) fn same<T: PartialEq + fmt::Debug>(kind: &str, a: T, b: T) -> Outcome {
    if a == b { Ok(()) } else { Err(Failure::new(kind, format!("\n  {a:?}\n  {b:?}"))) }
}

/// Fails if the work ever holds more than so many bytes.
pub(crate) fn holding_at_most<T>(bytes: u64, work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    let mut outcome = None;
    let held = allocation_counter::measure(|| outcome = Some(caught(work))).bytes_max;
    let outcome = outcome.expect("the work has been done")?;
    if held > bytes { Err(Failure::new("a wild allocation", format!("{} MiB", held >> 20))) } else { Ok(outcome) }
}

pub(crate) fn guarded(check: impl FnOnce(&mut Marks) -> Outcome) -> Outcome<Marks> {
    let mut marks = Marks::default();
    holding_at_most(MOST_BYTES, || check(&mut marks)).map(|()| marks)
}

thread_local! {
    /// For each call of `caught` that this thread is in, the panic that has ended it.
    static PANICS: RefCell<Vec<Option<Failure>>> = const { RefCell::new(Vec::new()) };
}

/// Makes a panic a failure.
pub(crate) fn caught<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let place = info.location().map(ToString::to_string).unwrap_or_default();
            let failure = Failure::new(format!("a panic at {place}"), info.payload_as_str().unwrap_or_default());
            if PANICS.with_borrow_mut(|panics| panics.last_mut().map(|last| *last = Some(failure))).is_none() {
                usual(info);
            }
        }));
    });
    PANICS.with_borrow_mut(|panics| panics.push(None));
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    let panic = PANICS.with_borrow_mut(Vec::pop).flatten();
    outcome.unwrap_or_else(|_| Err(panic.expect("the hook has noted the panic")))
}
