//! Sweeping a crowd that keeps to itself, and a large one on two cores.
//!
//! Where an event's code keeps to each instance's own values, the order of the instances cannot show. So two threads take
//! stretches of the table from its two ends until they meet. The faster one does more, and from tick to tick most rows
//! stay in the cache of the same core.

use std::ops::Range;
use std::sync::Mutex;
use std::thread::available_parallelism;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::Blocks;
use super::sweep::{FEWEST_LANES, Sweep};
use crate::batch::{Access, Block, End, Job, LANES, Outcome, Plan, Stretch};

/// Instances times their code's weight. This is about 0.1 ms. With less, a second thread saves microseconds that no player
/// notices, and takes up to a third more processor time for them.
const LEAST_WORK: usize = 2_000_000;
/// From here on, borrowing the columns pays on one core too: each block is then spared all questions to the host.
const FEWEST_INSTANCES: usize = 1000;
/// A thread takes this part of what is left, so that at the end neither waits long for the other.
const PARTS: usize = 3;
const FEWEST_BLOCKS: usize = 3;

impl Sweep<'_, '_> {
    /// Runs the whole blocks among these rows, if that pays. Returns those that are done.
    pub(super) fn run_crowd(&mut self, plan: &Plan, rows: Range<usize>, blocks: &mut Blocks) -> Range<usize> {
        let whole = rows.start.div_ceil(LANES)..rows.end / LANES;
        let Some(weight) = self.routine.weight_apart.filter(|_| self.tag.is_none() && whole.len() >= 2) else {
            return 0..0;
        };
        let count = self.count_awake(whole.clone());
        let is_divided = count.saturating_mul(weight) >= LEAST_WORK && has_partner();
        if !is_divided && count < FEWEST_INSTANCES.max(whole.len() * FEWEST_LANES as usize) {
            return 0..0;
        }
        let job = self.job(plan);
        let memory = self.runner.host.memory();
        let paused = memory.store.paused;
        let crowd = Crowd { job: &job, paused, rest: Mutex::new(Some(Stretch::new(memory, job.graph, whole.clone()))) };
        let [front, back] = blocks.each_mut().map(|block| block.get_or_insert_default());
        let written = if is_divided {
            self.counters.divided += count as u64;
            rayon_core::join(|| crowd.run(front, End::Front, PARTS), || crowd.run(back, End::Back, PARTS)).into()
        } else {
            [crowd.run(front, End::Front, 1), None]
        };
        drop(crowd);

        let writes = &mut self.runner.host.memory().owners.writes;
        written.into_iter().flatten().for_each(|[first, last]| writes.note(first, last));
        self.counters.batched += count as u64;
        whole
    }

    fn count_awake(&mut self, blocks: Range<usize>) -> usize {
        let store = self.runner.host.memory().store;
        let awake = &store.tables[usize::from(self.runner.graph.0)].awake;
        blocks.map(|index| awake.lanes(index, store.paused).count_ones() as usize).sum()
    }
}

struct Crowd<'a, 'b> {
    job: &'a Job<'a>,
    paused: bool,
    /// What no thread has taken yet.
    rest: Mutex<Option<Stretch<'b>>>,
}

impl<'b> Crowd<'_, 'b> {
    /// Runs stretches from one end until none is left. Returns the owners among which those with new fields lie.
    #[inline(never)]
    fn run(&self, block: &mut Block, end: End, parts: usize) -> Option<[u32; 2]> {
        let (job, mut written) = (self.job, None);
        block.load_constants(job);
        while let Some(stretch) = &mut self.take(end, parts) {
            stretch.written = written;
            for index in stretch.blocks.clone() {
                let access = &mut Access::Stretch(stretch);
                let lanes = access.surroundings(job.graph.0.into()).awake.lanes(index, self.paused);
                if lanes != 0 {
                    block.begin(job, index, lanes, access);
                    assert_eq!(block.run(job, access), Outcome::Done, "code that keeps to itself runs through");
                }
            }
            written = stretch.written;
        }
        written
    }

    fn take(&self, end: End, parts: usize) -> Option<Stretch<'b>> {
        let mut rest = self.rest.lock().expect("dividing a stretch does not panic");
        let left = rest.as_ref()?.blocks.len();
        let count = (left / parts).max(FEWEST_BLOCKS);
        if count >= left { rest.take() } else { rest.as_mut().map(|rest| rest.split_off(end, count)) }
    }
}

/// Whether there is a thread to share work with, which is started when this is first asked.
///
/// This thread joins the pool. From outside, it would sleep while the pool works, and wake later than a small crowd is
/// done. From within, it does all the work if its partner does not get to it in time.
fn has_partner() -> bool {
    thread_local! {
        static POOL: Option<ThreadPool> = {
            let builder = ThreadPoolBuilder::new().num_threads(2).use_current_thread();
            available_parallelism().is_ok_and(|cores| cores.get() > 1).then(|| builder.build().ok()).flatten()
        };
    }
    !cfg!(target_family = "wasm") && POOL.with(Option::is_some)
}
