//! Listing, previewing and deleting slots, and what they refuse.

use spindle_formats::saves::{self, Party, SaveFile, SaveFiles, SavedGame};
use spindle_runtime::InputEvent;

use super::{MENU, press, session, sketch};

const PREVIEW: &str = r#"let it = preview_save(); log("{it} {it.damaged} {it.label} {it.scene} {it.seconds}");"#;

#[test]
fn slots_are_listed_latest_first_previewed_and_deleted() {
    let deeds = [
        r#"save_game("z"); save_game(label = "Cave"); save_game("a");"#,
        "log(saved_slots());",
        PREVIEW,
        "delete_save();",
    ];
    let mut sketch = sketch(&deeds);
    sketch.settings("time.ticks_per_second = 2").scene("cave", &[MENU]);
    let files = &mut SaveFiles::new();
    assert_eq!(session(&sketch, files, "120").1, ["[]", "false false   0"]);
    assert_eq!(
        session(&sketch, files, "12ls12").1,
        ["[a, main, z]", "true false Cave cave 1.5", "[main, a, z]", "true false  cave 2"]
    );
    assert_eq!(session(&sketch, files, "31").1, ["[a, z]"]);
    assert_eq!(files.len(), 2);
}

#[test]
fn a_damaged_save_is_reported_to_the_graph_and_not_written_over_until_it_is_deleted() {
    let load = r#"let it = load_game(); log("{it} {it.damaged}");"#;
    let mut sketch = sketch(&[load, "log(save_game());", PREVIEW, "delete_save();"]);
    sketch.scene("a", &[MENU]);
    let (files, slot) = (&mut SaveFiles::new(), SaveFile::Slot("main".into()));
    assert_eq!(session(&sketch, files, "010").1, ["false false", "true", "true false"]);
    let travellers = vec![Party { origin: "a".into(), ..Party::default() }; 2];
    let (whole, doubled) = (files[&slot].clone(), saves::to_bytes(&SavedGame { travellers, ..SavedGame::default() }));
    for (bytes, cause) in
        [(&whole[..30], "cut short"), (b"Spindle save 2\n", "newer version"), (&doubled, "scene twice")]
    {
        let files = &mut SaveFiles::from([(slot.clone(), bytes.into())]);
        let (play, lines) = session(&sketch, files, "012");
        assert_eq!(lines, ["false true", "false", "false true   0"]);
        assert!(matches!(play.problems(), [it] if it.contains(cause)), "{:?}", play.problems());
        assert_eq!(*files[&slot], *bytes);
        assert_eq!(session(&sketch, files, "310").1, ["true", "true false"]);
    }
}

#[test]
fn a_name_a_slot_or_a_save_beyond_the_limits_is_refused_with_a_warning() {
    let big = |doublings: u32, more: &str| {
        format!(
            r#"game.big = "x"; for i in 0..{doublings} {{ game.big = text_repeat(game.big); }} {more} log(save_game());"#
        )
    };
    let shared = "for i in 0..20 { list_add(game.row, game.big); } for i in 0..5000 { list_add(game.rows, game.row); }";
    for (fine, refused, cause) in [
        (
            format!("log(save_game({:?}));", "é".repeat(32)),
            format!("log(save_game({:?}));", "a".repeat(65)),
            "1 to 64 bytes",
        ),
        ("log(save_game(\" \"));".into(), "log(save_game(\"\"));".into(), "1 to 64 bytes"),
        (
            r#"for i in 0..100 { save_game("{i}"); } log(save_game("0"));"#.into(),
            "log(save_game());".into(),
            "100 slots",
        ),
        (big(22, ""), big(23, ""), "more than 8 MiB"),
        (big(1, ""), big(20, shared), "more than 8 MiB"),
    ] {
        let mut sketch = sketch(&[&fine, &refused]);
        sketch.shared("#[saved] let big: text; let row: list<text>; #[saved] let rows: list<list<text>>;");
        let (play, lines) = session(sketch.scene("a", &[MENU]), &mut SaveFiles::new(), "01");
        assert_eq!(lines, ["true", "false"], "{cause}");
        assert!(matches!(play.problems(), [it] if it.contains(cause)), "{:?}", play.problems());
    }
}

#[test]
fn a_graph_hears_of_a_file_that_could_not_be_written_and_a_slot_is_part_of_the_hash() {
    let mut sketch = sketch(&[""]);
    sketch.graph("ear", r#"on_save_failed(|| log("failed"));"#);
    sketch.scene("a", &[MENU, "ear: behaviors.ear = {}"]);
    assert_eq!(sketch.play().input(InputEvent::SaveFailed).ticks(2), ["failed"]);
    let [saved, unsaved] = ["s0", "00"].map(|keys| {
        let mut play = sketch.play();
        press(&mut play, keys);
        play.run.state_hash()
    });
    assert_ne!(saved, unsaved);
}
