//! Sweeping a crowd in two halves, and a large one on two cores.
//!
//! Where an event's code keeps to each instance's own values, the order of the instances cannot show. So each half of the
//! table gets its own columns and its own block, and whichever thread is free runs it.

use std::ops::Range;
use std::thread::available_parallelism;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::Blocks;
use super::sweep::{FEWEST_LANES, Sweep};
use crate::batch::{Access, Block, Job, LANES, Outcome, Plan, Stretch};

/// Instances times their code's weight. This is about 0.1 ms: with less, waking a thread and moving its half between
/// caches takes what it saves.
const LEAST_WORK: usize = 2_000_000;
/// From here on, dividing the columns pays on one core too: each block is then spared all questions to the host.
const FEWEST_INSTANCES: usize = 1000;

impl Sweep<'_, '_> {
    /// Runs the whole blocks among these rows, if that pays. Returns those that are done.
    pub(super) fn run_in_halves(&mut self, plan: &Plan, rows: Range<usize>, blocks: &mut Blocks) -> Range<usize> {
        let whole = rows.start.div_ceil(LANES)..rows.end / LANES;
        let Some(weight) = self.routine.weight_apart.filter(|_| self.tag.is_none() && whole.len() >= 2) else {
            return 0..0;
        };
        let count = self.count_awake(whole.clone());
        let is_shared = count.saturating_mul(weight) >= LEAST_WORK && has_partner();
        if !is_shared && count < FEWEST_INSTANCES.max(whole.len() * FEWEST_LANES as usize) {
            return 0..0;
        }
        let job = self.job(plan);
        let memory = self.runner.host.memory();
        let paused = memory.store.paused;
        let [mut front, mut back] = Stretch::halves(memory, job.graph, whole.clone());
        let [front_block, back_block] = blocks.each_mut().map(|block| block.get_or_insert_default());
        if is_shared {
            rayon_core::join(
                || run(&job, front_block, &mut front, paused),
                || run(&job, back_block, &mut back, paused),
            );
            self.counters.halved += count as u64;
        } else {
            [&mut front, &mut back].into_iter().for_each(|half| run(&job, front_block, half, paused));
        }

        let written = [front, back].map(|half| half.written);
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

fn run(job: &Job, block: &mut Block, stretch: &mut Stretch, paused: bool) {
    block.load_constants(job);
    for index in stretch.blocks.clone() {
        let access = &mut Access::Stretch(stretch);
        let lanes = access.surroundings(job.graph.0.into()).awake.lanes(index, paused);
        if lanes != 0 {
            block.begin(job, index, lanes, access);
            assert_eq!(block.run(job, access), Outcome::Done, "code that keeps to itself runs through");
        }
    }
}

/// Whether there is a thread to share work with, which is started when this is first asked.
///
/// This thread joins the pool. From outside, it would sleep while the pool works, and wake later than a small crowd is
/// done. From within, it also takes back a half that its partner has not got to in time.
fn has_partner() -> bool {
    thread_local! {
        static POOL: Option<ThreadPool> = {
            let builder = ThreadPoolBuilder::new().num_threads(2).use_current_thread();
            available_parallelism().is_ok_and(|cores| cores.get() > 1).then(|| builder.build().ok()).flatten()
        };
    }
    !cfg!(target_family = "wasm") && POOL.with(Option::is_some)
}
