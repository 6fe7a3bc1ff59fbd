//! Random changes to lists of lists, beside the same changes to Rust's vectors, which share nothing.

use fastrand::Rng;
use spindle_test_kit::seeds;

use super::project;

type Grid = Vec<Vec<i64>>;

const NAMES: [&str; 4] = ["own", "other", "mine", "game.all"];

/// Makes one change to the grids, and gives it as a statement. Indexes are sometimes out of range.
fn change(rng: &mut Rng, grids: &mut [Grid; 4]) -> String {
    let (to, from, n) = (rng.usize(..4), rng.usize(..4), rng.i64(0..10));
    let (a, b, source) = (NAMES[to], NAMES[from], grids[from].clone());
    let grid = &mut grids[to];
    let (i, j) = (rng.usize(..=grid.len()), rng.usize(..=source.len()));
    let row = source.get(j).cloned().unwrap_or_default();
    let mut lost = Vec::new();
    let at = grid.get_mut(i).unwrap_or(&mut lost);
    let (statement, ()) = match rng.usize(..18) {
        0 => (format!("{a} = {b}"), *grid = source),
        1 => (format!("list_add({a}, {b}[{j}])"), grid.push(row)),
        2 => (format!("list_insert({a}, {i}, {b}[{j}])"), grid.insert(i, row)),
        3 => (format!("{a}[{i}] = {b}[{j}]"), *at = row),
        4 => (
            format!("list_add_all({a}, list_slice({b}, {j}, {j} + 2))"),
            grid.extend(source.into_iter().skip(j).take(2)),
        ),
        5 => (format!("list_resize({a}, {}, {b}[{j}])", n / 2), grid.resize(n as usize / 2, row)),
        6 => (format!("list_reverse({a})"), grid.reverse()),
        7 => (format!("list_sort({a}, |it| list_length(it))"), grid.sort_by_key(Vec::len)),
        8 => (format!("list_add_all({a}[{i}], {b}[{j}])"), at.extend(row)),
        9 => (format!("list_pop({a}[{i}])"), at.truncate(at.len().saturating_sub(1))),
        10 => (format!("list_sort({a}[{i}])"), at.sort_unstable()),
        11 => {
            let kept = source.into_iter().filter(|it| !it.contains(&n));
            (format!("{a} = list_filter({b}, |it| !list_contains(it, {n}))"), *grid = kept.collect())
        }
        12 => {
            let found = grid.iter().position(|it| *it == row);
            (format!("list_remove({a}, {b}[{j}])"), drop(found.map(|index| grid.remove(index))))
        }
        13 => {
            at.extend(source.iter().map(|it| it.len() as i64));
            (format!("for it in {b} {{ list_add({a}[{i}], list_length(it)); }}"), ())
        }
        14 => ("wait(0)".into(), ()),
        _ => (format!("list_add({a}[{i}], {n})"), at.push(n)),
    };
    statement + ";"
}

#[test]
fn lists_of_lists_behave_like_vectors() {
    for seed in seeds(60) {
        let (rng, mut grids) = (&mut Rng::with_seed(seed), [(); 4].map(|()| vec![vec![1], vec![]]));
        let body: String = (0..40).map(|_| change(rng, &mut grids)).collect();
        let declared = |name| format!("let {name}: list<list<int>> = [[1], []];");
        let [own, other, mine] = ["own", "other", "mine"].map(declared);
        let log = NAMES.map(|name| format!("log({name});")).concat();
        let mut sketch = project(&format!("{own} {other} #[local] {mine} on_start(|| {{ {body} {log} }});"));
        let logged = sketch.shared(&declared("all")).play().ticks(15);
        assert_eq!(logged, grids.map(|grid| format!("{grid:?}")), "seed {seed}: {body}");
    }
}
