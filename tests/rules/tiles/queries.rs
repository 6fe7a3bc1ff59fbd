//! Casts and overlaps against tiles.

use fastrand::Rng;

use super::*;

const ROOM: [&str; 4] = [".....#", ".....#", "../..#", "######"];

fn logged(call: &str) -> String {
    format!(r#"let it = {call}; log("{{it.other}} {{it.point}} {{it.normal}} {{it.distance}}");"#)
}

#[track_caller]
fn cast(call: &str) -> String {
    answers(&rows(&ROOM), &logged(call)).concat()
}

#[test]
fn a_cast_finds_the_first_tile_by_its_maps_object() {
    assert_eq!(cast("cast_ray(from = [8, 8], to = [264, 8])"), "map (80, 8) (-1, 0) 72");
    assert_eq!(cast("cast_ray(from = [1048584, 8], to = [8, 8])"), "map (96, 8) (1, 0) 1048488");
    assert_eq!(cast("cast_circle(from = [8, 8], to = [8, 72], radius = 4)"), "map (8, 48) (0, -1) 36");
    assert_eq!(cast("cast_box(from = [8, 16], to = [264, 16], size = [4, 4])"), "map (80, 15) (-1, 0) 70");
    assert!(cast("cast_ray(from = [40, 0], to = [40, 64])").contains("(-0.707"));
    assert_eq!(cast("cast_ray(from = [8, 8], to = [72, 8])"), "none (72, 8) (0, 0) 64");
    assert_eq!(cast(r#"cast_ray(from = [8, 8], to = [136, 8], tags = ["foe"])"#), "none (136, 8) (0, 0) 128");
    assert_eq!(cast("cast_ray(map, from = [8, 8], to = [136, 8])"), "none (136, 8) (0, 0) 128");
}

#[test]
fn no_ray_slips_between_two_tiles_and_none_is_stopped_by_one_that_it_only_brushes() {
    assert_eq!(cast("cast_ray(from = [8, 16], to = [264, 16])"), "map (80, 16) (-1, 0) 72");
    assert_eq!(cast("cast_ray(from = [64, 0], to = [64, 128])"), "map (64, 48) (0, -1) 48");
    assert!(cast("cast_ray(from = [64, 0], to = [96, 32])").starts_with("map (80, 16) (-1, 0)"));
    assert!(cast("cast_ray(from = [64, 32], to = [96, 64])").starts_with("map (80, 48)"));
    assert_eq!(cast("cast_ray(from = [50, 48], to = [114, 48])"), "map (80, 48) (-1, 0) 30");
    assert_eq!(cast("cast_ray(from = [0, 0], to = [128, 0])"), "none (128, 0) (0, 0) 128");
    let diagonal = logged("cast_ray(from = [8, 8], to = [40, 40])");
    assert!(answers(&rows(&[".#", "#."]), &diagonal)[0].starts_with("map (16, 16)"));
    assert!(answers(&rows(&[".#.", "...", ".#."]), &diagonal)[0].starts_with("none"));
}

#[test]
fn a_cast_meets_no_side_that_another_tile_covers() {
    assert_eq!(cast("cast_ray(from = [8, 56], to = [136, 56])"), "none (136, 56) (0, 0) 128");
    assert!(cast("cast_box(from = [56, 44.05], to = [120, 44.05], size = [8, 8])").ends_with("(-1, 0) 20"));
    assert!(cast("cast_circle(from = [56, 44.05], to = [120, 44.05], radius = 4)").ends_with("(-1, 0) 20"));
}

#[test]
fn an_overlap_lists_a_map_once_and_sees_a_change_at_once() {
    let script = r#"
        log(overlap_box(size = [900, 900]).objects); log(overlap_point(position = [44, 44]).hit);
        log(overlap_point(position = [36, 36]).hit); log(overlap_circle(position = [8, 8], radius = 4).hit);
        set_tile(map, [0, 0], 0); log(overlap_circle(position = [8, 8], radius = 4).hit);
        map.tiles_solid = false; log(overlap_box(size = [900, 900]).objects);"#;
    assert_eq!(answers(&rows(&ROOM), script), ["[map]", "true", "false", "false", "true", "[]"]);
}

#[test]
fn a_cast_on_a_turned_map_gives_what_it_gives_on_a_box_for_each_tile() {
    let (rng, pose) = (&mut Rng::with_seed(3), "position = [5, -9]; rotation = 25; scale = [1.5, 1.5]");
    let drawing = [(); 12].map(|()| String::from_iter((0..40).map(|_| if rng.u8(..6) == 0 { '#' } else { '.' })));
    let casts = (0..40).map(|index| {
        let (from, to) = ([rng.i32(-300..1200), -200], [rng.i32(-300..1200), 900]);
        let shape = ["ray(", "circle(radius = 5, ", "box(size = [30, 6], rotation = 10, "][index % 3];
        format!("log(cast_{shape}from = {from:?}, to = {to:?}).distance);")
    });
    let script = format!("on_start(|| {{ {} }});", String::from_iter(casts));
    let distances = |objects: &[String]| {
        let lines = sketch(&rows(&drawing), &script).scene("a", objects).play().ticks(0);
        Vec::from_iter(lines.iter().map(|line| line.parse::<f64>().unwrap()))
    };
    let cells =
        (0..).zip(&drawing).flat_map(|(y, row)| row.match_indices('#').map(move |(x, _)| [x * 16 + 8, y * 16 + 8]));
    let boxes =
        cells.map(|at @ [x, y]| format!("t{x}-{y}: parent = 'map'; position = {at:?}; colliders.main.size = [16, 16]"));
    let asker = "x: behaviors.g = {}".to_owned();
    let expected = distances(&Vec::from_iter([format!("map: {pose}"), asker.clone()].into_iter().chain(boxes)));
    let found = distances(&[format!("{MAP}; {pose}"), asker]);
    assert!(expected.iter().filter(|&&distance| distance < 1000.0).count() > 15);
    assert!(found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 0.01), "{found:?}\n{expected:?}");
}
