//! Finding what last changed a value, by replaying.
//!
//! The stretches between snapshots are replayed from the latest back, until one has a tick after which the value differs.
//! That tick is run once more with all flows watched, and the value is looked at after each node.

use spindle_vm::{Counters, Occasion, Origin, Sight, Watch};

use super::passing::{NodeRef, Passing, Spot, Spots, watch_all};
use super::subject::Subject;
use super::timeline::{Moment, Replay, Timeline};
use crate::run::{Observer, Run, System};
use crate::state::State;
use crate::world::ObjectKey;

#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub tick: u64,
    pub cause: Cause,
    /// The value before and after. None where it was not there.
    pub values: [Option<String>; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    Node {
        node: NodeRef,
        object: ObjectKey,
        name: String,
        spot: Spot,
    },
    System(System),
    /// An edit or a hot swap, after the tick.
    Designer,
    /// It is as the first scene was built.
    Nothing,
}

pub struct Inquiry {
    pub subject: Subject,
    pub answer: Option<Answer>,
    /// All from here on has been looked through.
    end: Moment,
    stretch: Option<Stretch>,
}

struct Stretch {
    start: Moment,
    replay: Replay,
    /// The last moment so far that the value has changed on the way to, and its digest now.
    changed: Option<Moment>,
    digest: Option<u64>,
}

impl Inquiry {
    /// About the present, or about a spot of its tick.
    pub(super) fn new(timeline: &Timeline, subject: Subject, spot: Option<Spot>) -> Self {
        let tick = timeline.tick();
        let answer = spot.and_then(|_| examine(timeline, &subject, tick, spot));
        Self { subject, answer, end: Moment::before(tick + u64::from(spot.is_none())), stretch: None }
    }

    /// The tick back to which it has looked.
    pub fn progress(&self) -> u64 {
        self.end.tick()
    }

    /// Replays at most a tick, unless that is the one.
    pub(super) fn work(&mut self, timeline: &Timeline) {
        let Self { subject, end, .. } = self;
        let stretch = self.stretch.get_or_insert_with(|| {
            let replay = timeline.replay_before(*end);
            Stretch { start: replay.at, digest: subject.digest(&replay.run.state), changed: None, replay }
        });
        if stretch.replay.at < *end {
            stretch.replay.go_on(timeline);
            let digest = subject.digest(&stretch.replay.run.state);
            if std::mem::replace(&mut stretch.digest, digest) != digest {
                stretch.changed = Some(stretch.replay.at);
            }
            return;
        }
        let text = |run: &Run| subject.read(&run.state).map(|it| it.text);
        self.answer = match stretch.changed {
            Some(moment) if moment == Moment::after(moment.tick()) => examine(timeline, subject, moment.tick(), None),
            Some(moment) => {
                let mut replay = timeline.replay_before(moment);
                let mut before = None;
                while replay.at < moment {
                    before = text(&replay.run);
                    replay.go_on(timeline);
                }
                Some(Answer { tick: moment.tick() - 1, cause: Cause::Designer, values: [before, text(&replay.run)] })
            }
            None if stretch.start == Moment::before(0) => {
                Some(Answer { tick: 0, cause: Cause::Nothing, values: [None, text(&stretch.replay.run)] })
            }
            None => None,
        };
        (*end, self.stretch) = (stretch.start, None);
    }
}

/// The last change within a tick, or up to a spot of it.
fn examine(timeline: &Timeline, subject: &Subject, tick: u64, until: Option<Spot>) -> Option<Answer> {
    let mut run = timeline.begun(tick);
    let (digest, text) = (subject.digest(&run.state), subject.read(&run.state).map(|it| it.text));
    let (spots, suspect, answer) = Default::default();
    let mut witness = Witness { subject, tick, until, is_over: false, spots, digest, text, suspect, answer };
    run.finish_observed(&mut witness);
    witness.answer
}

struct Witness<'a> {
    subject: &'a Subject,
    tick: u64,
    until: Option<Spot>,
    is_over: bool,
    spots: Spots,
    digest: Option<u64>,
    text: Option<String>,
    /// The node that the running flow is at, as its graph and index, its object and its spot.
    suspect: Option<(Origin, ObjectKey, Spot)>,
    answer: Option<Answer>,
}

impl Witness<'_> {
    /// `system` is to blame outside flows.
    fn look(&mut self, state: &State, system: System) {
        let digest = self.subject.digest(state);
        if self.is_over || std::mem::replace(&mut self.digest, digest) == digest {
            return;
        }
        let cause = self.suspect.map_or(Cause::System(system), |(origin, object, spot)| {
            let name = state.world.name(object).unwrap_or_default().into();
            Cause::Node { node: NodeRef::of(&state.game, origin.graph, origin.node), object, name, spot }
        });
        let now = self.subject.read(state).map(|it| it.text);
        self.answer =
            Some(Answer { tick: self.tick, cause, values: [std::mem::replace(&mut self.text, now.clone()), now] });
    }
}

impl Observer for Witness<'_> {
    fn watch(&mut self, _: &State, watch: &mut Watch) {
        watch_all(watch);
    }

    fn see(&mut self, state: &State, sight: &Sight) {
        // Within a step, what comes before a flow is the start of an animation that plays by itself.
        self.look(state, System::Animation);
        if sight.occasion != Occasion::Stop {
            self.suspect = None;
        }
        if sight.occasion == Occasion::Fault {
            self.is_over |= self.until == Some(self.spots.next(sight));
        }
        for passing in Passing::all(state, sight) {
            let spot = self.spots.next(sight);
            self.is_over |= self.until == Some(spot);
            if passing.probe.point.is_step() {
                let origin = Origin { graph: sight.graph, node: passing.probe.node };
                self.suspect = Some((origin, passing.object(), spot));
            }
        }
    }

    fn stepped(&mut self, state: &State, system: System, _: Counters) {
        self.look(state, system);
    }
}
