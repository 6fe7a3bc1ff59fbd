//! `assert`.

use spindle_test_kit::Sketch;

#[test]
fn a_failed_assert_is_one_error_and_the_flow_goes_on() {
    let mut sketch = Sketch::new();
    sketch.graph("g", r#"on_tick(|| { assert(time().ticks < 2, "late at {time().ticks}"); log(time().ticks); });"#);
    let mut play = sketch.scene("a", &["box: behaviors.g = {}"]).play();
    assert_eq!((play.ticks(1), play.run.has_faulted()), (vec!["1".to_owned()], false));
    assert_eq!(play.ticks(2), ["2", "3"]);
    assert_eq!(play.problems(), ["error in g.graph.toml, assert-1: this assert failed: late at 2"]);
    assert!(play.run.has_faulted());
}

#[test]
fn an_assert_leaves_a_crowd_its_batching() {
    let mut sketch = Sketch::new();
    sketch.graph("g", "let n: int; on_tick(|| { n += 1; assert(n < 100); });");
    let crowd: Vec<_> = (0..100).map(|n| format!("o{n}: behaviors.g.with.n = {}", n - 1)).collect();
    let mut play = sketch.scene("a", &crowd).play();
    play.ticks(1);
    assert_eq!((play.problems().len(), play.run.counters().batched), (0, 100));
    play.ticks(3);
    assert_eq!(play.problems(), ["error in g.graph.toml, assert-1: this assert failed"]);
    assert_eq!(play.run.counters().batched, 300);
}
