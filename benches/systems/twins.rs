//! The workloads of `scripts.rs` in plain Rust, as the limit. Each gives the seconds that its ticks take, and its checksum.

use std::collections::{HashMap, VecDeque};
use std::hint::black_box;

use crate::scripts::scatter;
use crate::timing::seconds;

const DELTA: f64 = 1.0 / 60.0;

/// `update` is given all units, the index of one, the tick and the score.
fn play<T>(
    ticks: i64,
    mut units: Vec<T>,
    mut update: impl FnMut(&mut [T], usize, i64, &mut i64),
    sum: impl Fn(&T) -> i64,
) -> (f64, String) {
    let mut score = 0;
    let time = seconds(|| {
        for tick in 1..=ticks {
            let units = black_box(&mut units[..]);
            (0..units.len()).for_each(|index| update(units, index, tick, &mut score));
        }
    });
    (time, (score + units.iter().map(sum).sum::<i64>()).to_string())
}

pub(crate) fn run(workload: &str, count: u64, ticks: i64) -> (f64, String) {
    let number = |index, salt, below| (scatter(index, salt) % below) as f64;
    let movers = |third: &dyn Fn(u64) -> f64| {
        Vec::from_iter((0..count).map(|i| [number(i, 1, 900), number(i, 2, 500), third(i), 0.0]))
    };
    let traders = Vec::from_iter((0..count).map(|i| (number(i, 1, 500) as i64, number(i, 2, 10_000) as usize)));
    let (place, gold) = (|it: &[f64; 4]| ((it[0] + it[1]) * 1000.0).floor() as i64, |it: &(i64, usize)| it.0 % 1000);
    match workload {
        "sparks" => play(ticks, movers(&|i| number(i, 3, 200)), |units, i, _, _| spark(&mut units[i]), place),
        "hunters" => {
            play(ticks, movers(&|i| number(i, 3, 400) / 100.0), |units, i, _, score| hunt(&mut units[i], score), place)
        }
        "moths" => play(ticks, movers(&|i| number(i, 3, 200)), |units, i, _, _| flutter(&mut units[i]), place),
        "mimics" => play(ticks, traders, mimic, gold),
        "traders" => play(ticks, traders, trade, gold),
        "requests" => play(ticks, traders, |units, i, tick, _| trade(units, i, tick, &mut 0), gold),
        "divisors" => play(ticks, vec![0], |total, _, tick, _| total[0] += divisors(tick), |&it| it),
        "calls" => play(
            ticks,
            vec![0],
            |total, _, tick, _| total[0] += ways(17 + tick % 2) + tower(black_box(11), [1, 2, 3]),
            |&it| it,
        ),
        "lists" => {
            let units = traders.iter().map(|it| Collector { gold: it.0, ..Collector::default() }).collect();
            play(ticks, units, |units, i, tick, _| units[i].update(tick), |it| it.gold)
        }
        "text" => play(ticks, traders, |units, i, tick, score| label(&mut units[i].0, tick, score), |it| it.0),
        _ => {
            let mut mail = VecDeque::new();
            play(ticks, traders, |units, i, tick, _| post(units, i, tick, &mut mail), gold)
        }
    }
}

fn spark([x, y, vx, vy]: &mut [f64; 4]) {
    *vy += 600.0 * DELTA;
    (*x, *y) = (*x + *vx * DELTA, *y + *vy * DELTA);
    if *y > 500.0 {
        (*y, *vy) = (1000.0 - *y, *vy * -0.99);
    }
    *x -= if *x > 900.0 { 900.0 } else { 0.0 };
}

fn hunt([x, y, stamina, _]: &mut [f64; 4], score: &mut i64) {
    let (dx, dy) = (450.0 - *x, 250.0 - *y);
    let gap = (dx * dx + dy * dy).sqrt();
    if gap < 20.0 {
        (*x, *y, *score) = (450.0 - dy * 25.0 + 30.0, 250.0 + dx * 25.0, *score + 1);
    } else if *stamina > 0.0 {
        let step = 70.0 * DELTA / gap;
        (*x, *y, *stamina) = (*x + dx * step, *y + dy * step, *stamina - DELTA);
    } else {
        (*x, *y) = (*x - dy * DELTA * 0.1, *y + dx * DELTA * 0.1);
        *stamina = if *stamina - DELTA < -1.0 { 3.0 } else { *stamina - DELTA };
    }
}

fn flutter([x, y, vx, vy]: &mut [f64; 4]) {
    let (dx, dy) = (450.0 - *x, 250.0 - *y);
    let gap = (dx * dx + dy * dy).sqrt();
    if gap > 0.0 {
        (*vx, *vy) = (*vx + dx / gap * (200.0 * DELTA), *vy + dy / gap * (200.0 * DELTA));
    }
    let speed = (*vx * *vx + *vy * *vy).sqrt();
    if speed > 120.0 {
        (*vx, *vy) = (*vx / speed * 120.0, *vy / speed * 120.0);
    }
    (*x, *y) = ((*x + *vx * DELTA).clamp(0.0, 900.0), (*y + *vy * DELTA).clamp(0.0, 500.0));
}

fn mimic(units: &mut [(i64, usize)], index: usize, _: i64, score: &mut i64) {
    let (gold, partner) = units[index];
    let gap = units[partner].0 - gold;
    units[index].0 = if gap > 0 { gold + gap % 7 } else { (gold + 13) % 500 };
    *score += gap.max(0);
}

fn trade(units: &mut [(i64, usize)], index: usize, tick: i64, score: &mut i64) {
    let (price, partner) = ((units[index].0 + tick) % 23, units[index].1);
    if units[partner].0 >= price {
        units[partner].0 -= price;
        units[index].0 += price;
    } else {
        (units[partner].0, *score) = (units[partner].0 + 40, *score + 1);
    }
}

fn divisors(tick: i64) -> i64 {
    let greatest = |mut b| {
        let mut a = tick * 7919 + 100_000;
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a
    };
    (1..=2000).map(greatest).sum()
}

fn ways(n: i64) -> i64 {
    if n < 2 { 1 } else { ways(n - 1) + ways(n - 2) }
}

fn tower(n: i64, [from, to, by]: [i64; 3]) -> i64 {
    if n > 0 { tower(n - 1, [from, by, to]) + from * to + tower(n - 1, [by, to, from]) } else { 0 }
}

#[derive(Default)]
struct Collector {
    gold: i64,
    recent: Vec<i64>,
    counts: HashMap<i64, i64>,
}

impl Collector {
    fn update(&mut self, tick: i64) {
        let (gold, recent) = ((self.gold * 31 + tick) % 1009, &mut self.recent);
        recent.push(gold);
        recent.drain(..recent.len().saturating_sub(20));
        let (sum, large) = (recent.iter().sum::<i64>(), Vec::from_iter(recent.iter().copied().filter(|&it| it > 700)));
        (1..recent.len()).for_each(|at| recent[at] += i64::from(recent[at] < recent[at - 1]));
        self.gold =
            gold + sum + large.len() as i64 + *self.counts.entry(gold % 16).and_modify(|it| *it += 1).or_insert(1);
    }
}

fn label(gold: &mut i64, tick: i64, score: &mut i64) {
    *gold = (*gold * 31 + tick) % 100_003;
    let mut label = format!("Gold: {gold} of {}", tick * 10);
    if label.contains("77") {
        label = label.replace("of", "out of").to_uppercase();
    }
    (*gold, *score) = (*gold + label.len() as i64, *score + i64::from(label == "Gold: 1 of 10"));
}

/// All mail is delivered after the last unit's turn.
fn post(units: &mut [(i64, usize)], index: usize, tick: i64, mail: &mut VecDeque<(usize, usize, i64)>) {
    mail.push_back((units[index].1, index, (units[index].0 + tick) % 23));
    while let Some((to, sender, amount)) = mail.pop_front_if(|_| index + 1 == units.len()) {
        if amount > 20 { mail.push_back((sender, to, amount - 20)) } else { units[to].0 += amount }
    }
}
