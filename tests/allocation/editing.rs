//! What the undo history holds.

use allocation_counter::measure;
use spindle_formats::{Documents, Value};
use spindle_project::Project;
use spindle_project::edits::values::Subject;
use spindle_project::edits::{document, nodes, objects};
use spindle_test_kit::Sketch;
use tempfile::TempDir;

/// Makes many edits of a large project, and undoes them.
#[track_caller]
fn assert_steps_are_small(sketch: &Sketch, edit: impl Fn(&mut Documents, usize)) {
    const STEPS: usize = 50;
    let folder = TempDir::new().unwrap();
    let mut project = Project::create(&folder.path().join("game")).unwrap();
    project.edit("Fill", |documents| documents.clone_from(&sketch.documents));
    // The steps on either side of the present are whole.
    (0..4).for_each(|step| project.edit("Edit", |documents| edit(documents, step)));
    project.undo();
    let held = measure(|| {
        (4..4 + STEPS).for_each(|step| project.edit("Edit", |documents| edit(documents, step)));
        (0..STEPS / 2).for_each(|_| project.undo());
    });
    let each = held.bytes_current / STEPS as i64;
    assert!(each < 5000, "a step holds {each} bytes");
}

#[test]
fn a_step_in_a_large_scene_holds_only_the_objects_that_it_changed() {
    let mut sketch = Sketch::new();
    sketch.scene("a", &Vec::from_iter((0..1000).map(|it| format!("o{it}: position = [{it}, 0]; box.size = [8, 8]"))));
    assert_steps_are_small(&sketch, |documents, step| {
        objects::delete(documents, &Subject::new("a.scene.toml", &format!("o{}", step * 7))).unwrap();
    });
}

#[test]
fn a_step_in_a_large_graph_holds_only_the_nodes_that_it_changed() {
    let mut sketch = Sketch::new();
    let graph = sketch.graph("a", &"on_start(|| log(1));".repeat(500));
    graph.layout = graph.nodes.keys().map(|id| (id.clone(), [0.0; 2])).collect();
    let ids = Vec::from_iter(graph.nodes.keys().cloned());
    assert_steps_are_small(&sketch, |documents, step| {
        nodes::remove(document(&mut documents.graphs, "a.graph.toml").unwrap(), |id| id == ids[step * 7]);
    });
}

#[test]
fn a_step_in_a_large_table_holds_only_the_rows_that_it_changed() {
    let mut sketch = Sketch::new();
    sketch.table("a", "item", &Vec::from_iter((0..1000).map(|it| format!("row{it}: price = 1"))));
    assert_steps_are_small(&sketch, |documents, step| {
        document(&mut documents.tables, "a.table.toml").unwrap().rows[step * 7].1["price"] = Value::Int(2);
    });
}

#[test]
fn a_step_among_many_files_holds_only_those_that_it_changed() {
    let mut sketch = Sketch::new();
    for it in 0..1000 {
        sketch.asset(&format!("a{it}"), "z = 1");
    }
    assert_steps_are_small(&sketch, |documents, step| {
        document(&mut documents.objects, &format!("a{step}.object.toml")).unwrap().values.set(&["z"], Value::Int(2));
    });
}
