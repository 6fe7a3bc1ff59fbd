//! Whole small mechanics, as a designer would build them.

use spindle_test_kit::Sketch;

#[test]
fn an_inventory_stacks_what_is_picked_up_and_lists_it_by_worth() {
    let mut sketch = Sketch::new();
    sketch.record("ware", "let label: text; let worth: int; let most: int = 99;");
    sketch.record("stack", "let ware: row<wares>; let count: int = 1;");
    let wares = ["coin: label = 'Coin'; worth = 1", "gem: label = 'Gem'; worth = 50; most = 2", "key: label = 'Key'"];
    sketch.table("wares", "ware", &wares);
    sketch.graph(
        "hero",
        r#"let ground: list<row<wares>>; let bag: list<stack>; #[local] let total: int;
        on_tick(|| if !list_is_empty(ground) {
            let found = list_remove_at(ground, 0);
            let most = get_row(found, table = "wares").most;
            if let (stack, at) = list_find(bag, |it| split_record(it, record = "stack").ware == found && split_record(it, record = "stack").count < most) {
                set_fields(bag[at], record = "stack", count = split_record(stack, record = "stack").count + 1);
            } else {
                list_add(bag, make_record(record = "stack", ware = found));
            }
        });
        on_key.pressed(key = "i", || {
            list_sort(bag, |it| get_row(split_record(it, record = "stack").ware, table = "wares").worth, true);
            for it in bag {
                let stack = split_record(it, record = "stack");
                let ware = get_row(stack.ware, table = "wares");
                log("{stack.count} x {ware.label}");
                total += stack.count * ware.worth;
            }
            log("worth {total}");
        });"#,
    );
    sketch.scene("a", &["hero: behaviors.hero.with.ground = ['key', 'coin', 'gem', 'gem', 'coin', 'gem', 'coin']"]);
    let mut play = sketch.play();
    play.ticks(10);
    assert_eq!(play.key("i", true).ticks(1), ["2 x Gem", "1 x Gem", "3 x Coin", "1 x Key", "worth 153"]);
    assert_eq!(play.problems(), [""; 0]);
}

#[test]
fn a_dialogue_tree_is_a_table_whose_rows_name_rows() {
    let mut sketch = Sketch::new();
    sketch.record("answer", "let says: text; let next: row<talk>; let needs: text;");
    sketch.record("line", "let says: text; let gives: list<text>; let answers: list<answer>;");
    let lines = [
        "hello: says = 'Halt!'; answers = [{ says = 'Why?', next = 'why' }, { says = 'Swordfish', next = 'pass', needs = 'word' }]",
        "why: says = 'You did not say swordfish.'; gives = ['word']; answers = [{ says = 'Oh.', next = 'hello' }]",
        "pass: says = 'Come in.'",
    ];
    sketch.table("talk", "line", &lines);
    sketch.graph(
        "guard",
        r#"let at: row<talk> = "hello"; let known: list<text> = [""]; #[local] let open: list<answer>;
        on_start(|| while at != "" {
            let line = get_row(at, table = "talk");
            list_add_all(known, line.gives);
            open = list_filter(line.answers, |it| list_contains(known, split_record(it, record = "answer").needs));
            let offered = join(list_transform(open, |it| split_record(it, record = "answer").says), " / ");
            log("{line.says} [{offered}]");
            wait(0);
            if list_is_empty(open) { at = ""; } else { at = split_record(list_last(open), record = "answer").next; }
        });"#,
    );
    let mut play = sketch.scene("a", &["guard: behaviors.guard = {}"]).play();
    let expected = ["Halt! [Why?]", "You did not say swordfish. [Oh.]", "Halt! [Why? / Swordfish]", "Come in. []"];
    assert_eq!(play.ticks(9), expected);
    assert_eq!(play.problems(), [""; 0]);
}
