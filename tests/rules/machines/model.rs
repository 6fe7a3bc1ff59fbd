//! Random machines, local and global, against a model that is as plain as the manual.

use std::fmt::Write;

use fastrand::Rng;

use super::{sketch, witness};

const STATES: [&str; 3] = ["a", "b", "c"];
const TICKS: u32 = 60;
/// Enough for a block.
const CROWD: u32 = 9;

/// Triggers, guards and `set_state` come in the ticks whose number, plus the object's, is a multiple of their period.
struct Transition {
    from: Option<&'static str>,
    to: &'static str,
    after_ticks: Option<u32>,
    trigger: Option<u32>,
    guard: Option<u32>,
}

struct Plan {
    transitions: Vec<Transition>,
    set_state: (u32, &'static str),
}

impl Plan {
    fn random(rng: &mut Rng) -> Self {
        let transition = |rng: &mut Rng| Transition {
            from: rng.choice([None, Some("a"), Some("b"), Some("c")]).unwrap(),
            to: rng.choice(STATES).unwrap(),
            after_ticks: rng.bool().then(|| rng.u32(..7)),
            trigger: rng.bool().then(|| rng.u32(2..5)),
            guard: rng.bool().then(|| rng.u32(2..6)),
        };
        let set_state = (rng.u32(5..30), rng.choice(STATES).unwrap());
        Self { transitions: (0..rng.usize(..7)).map(|_| transition(rng)).collect(), set_state }
    }

    /// The transitions as TOML, and the script.
    fn spell(&self) -> (String, String) {
        let due = |period: u32| format!("(time().ticks + number) % {period} == 0");
        let (mut toml, mut script) = (String::new(), format!("let number: int; {}", witness()));
        let (period, state) = self.set_state;
        write!(script, r#"on_tick(|| if {} {{ set_state(machine = "m", state = "{state}"); }});"#, due(period))
            .unwrap();
        for (index, it) in self.transitions.iter().enumerate() {
            let from = it.from.map(|from| format!("from = '{from}'"));
            let after = it.after_ticks.map(|ticks| format!("after = {}", f64::from(ticks) / 60.0));
            let on = it.trigger.map(|period| format!("on = '{period}'"));
            let keys: Vec<_> = [from, after, on, Some(format!("to = '{}'", it.to))].into_iter().flatten().collect();
            writeln!(toml, "t{index} = {{ {} }}", keys.join(", ")).unwrap();
            if let Some(period) = it.trigger {
                write!(script, r#"on_tick(|| if {} {{ trigger(machine = "m", name = "{period}"); }});"#, due(period))
                    .unwrap();
            }
            if let Some(period) = it.guard {
                write!(script, r#"guard({}, machine = "m", transition = "t{index}");"#, due(period)).unwrap();
            }
        }
        (toml, script)
    }

    /// For each tick, the state that is left and the one that is entered, in a machine that these objects drive.
    fn model(&self, numbers: &[u32]) -> Vec<[Option<&'static str>; 2]> {
        let (mut state, mut since) = ("a", 1);
        let later = (2..=TICKS).map(|tick| {
            let due = |tick: u32, period: u32| numbers.iter().any(|number| (tick + number).is_multiple_of(period));
            let asked = |period| due(tick, period) || (tick == 2 && due(1, period));
            let is_open = |it: &&Transition| {
                it.from.map_or(it.to != state, |from| from == state)
                    && it.after_ticks.is_none_or(|ticks| tick - since >= ticks)
                    && it.trigger.is_none_or(asked)
                    && it.guard.is_none_or(|period| due(tick, period))
            };
            let set = Some(self.set_state.1).filter(|&to| asked(self.set_state.0) && to != state);
            let Some(next) = set.or_else(|| self.transitions.iter().find(is_open).map(|it| it.to)) else {
                return [None; 2];
            };
            since = tick;
            [Some(std::mem::replace(&mut state, next)), Some(next)]
        });
        [[None, Some("a")]].into_iter().chain(later).collect()
    }
}

#[test]
fn random_machines_do_what_the_model_does() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..40 {
        let plan = Plan::random(&mut rng);
        let (toml, script) = plan.spell();
        for (machine, numbers) in [("g.m", Vec::from_iter(0..CROWD)), ("m", vec![0, rng.u32(1..9)])] {
            let objects: Vec<_> = numbers.iter().map(|it| format!("u{it}: behaviors.g.with.number = {it}")).collect();
            let mut play = sketch(machine, &toml, &script).scene("one", &objects).play();
            let models: Vec<_> =
                numbers.chunks(1).map(|own| plan.model(if machine == "m" { &numbers } else { own })).collect();
            for tick in 1..=TICKS {
                let lines = |(stage, flow): (usize, &'static str)| {
                    let states = models.iter().filter_map(move |model| model[tick as usize - 1][stage]);
                    states.map(move |state| format!("{flow} {state} {tick}"))
                };
                let expected: Vec<_> = ["exit", "enter"].into_iter().enumerate().flat_map(lines).collect();
                assert_eq!(play.ticks(1), expected, "in {machine}:\n{toml}");
            }
        }
    }
}
