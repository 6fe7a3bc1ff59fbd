use spindle_formats::documents::ObjectValues;
use spindle_formats::schema::Property;
use spindle_formats::{Documents, Table, Type, Value};

use super::assets::{self, Kind};
use super::objects::{self, Spot};
use super::values::{self, Role, Subject};
use super::wires::{self, Pin, Side, Wire};
use super::{document, nodes, slug, uses, variables};

fn with_scene() -> (Documents, String) {
    let mut documents = Documents::default();
    let scene = assets::create(&mut documents, Kind::Scene, "Level");
    (documents, scene)
}

fn root(documents: &Documents, file: &str) -> Subject {
    Subject::new(file, assets::in_file(documents, file).unwrap().id)
}

fn stored(documents: &Documents, subject: &Subject) -> ObjectValues {
    subject.sheet(documents).unwrap().stored
}

fn names(documents: &Documents, file: &str) -> Vec<String> {
    values::expand(documents, file).unwrap().objects.iter().map(|object| object.name().to_owned()).collect()
}

#[test]
fn any_name_gives_a_plain_file_name() {
    assert_eq!(["Level 2", "../a.b/##", "  ", "Öl"].map(slug), ["level-2", "a-b", "unnamed", "öl"]);
}

#[test]
fn assets_of_one_name_get_files_and_ids_of_their_own() {
    let (mut documents, first) = with_scene();
    let second = assets::create(&mut documents, Kind::Scene, "Level");
    assert_eq!([&first, &second], ["scenes/level.scene.toml", "scenes/level-2.scene.toml"]);
    assert_ne!(documents.scenes[&first].id, documents.scenes[&second].id);
}

#[test]
fn the_start_scene_reads_as_none_while_it_is_deleted() {
    let (mut documents, scene) = with_scene();
    let id = documents.scenes[&scene].id.clone();
    assets::set_start_scene(&mut documents, Some(&id));
    assert_eq!(assets::start_scene(&documents).unwrap().file, scene);
    assets::delete(&mut documents, &scene);
    assert_eq!((assets::start_scene(&documents), &documents.settings.start_scene), (None, &Some(id)));
}

#[test]
fn a_placed_object_stores_only_what_differs_from_its_asset() {
    let (mut documents, scene) = with_scene();
    let asset = assets::create(&mut documents, Kind::Object, "Coin");
    let (coin, keys) = (root(&documents, &asset), ["camera", "zoom"]);
    values::set(&mut documents, &coin, &keys, Value::Float(2.0), &Value::Int(1));
    let placed = objects::place(&mut documents, &scene, &asset, Spot::Top).unwrap();

    values::set(&mut documents, &placed, &keys, Value::Int(1), &Value::Int(1));
    assert_eq!(stored(&documents, &placed).get(&keys), Some(&Value::Int(1)));
    values::set(&mut documents, &placed, &keys, Value::Int(2), &Value::Int(1));
    assert_eq!(stored(&documents, &placed), ObjectValues::default());

    values::set(&mut documents, &coin, &keys, Value::Int(1), &Value::Int(1));
    assert_eq!(stored(&documents, &coin).get(&["camera"]), Some(&Value::Table(Table::new())), "the camera stays");
}

#[test]
fn deleting_an_object_takes_all_below_it_and_nothing_else() {
    let (mut documents, scene) = with_scene();
    let mut add = |name, spot: Spot| objects::add(&mut documents, &scene, name, spot).unwrap();
    let top = add("top", Spot::Top);
    let doomed = add("doomed", Spot::Below(&top.id));
    add("sibling", Spot::Below(&top.id));
    let child = add("child", Spot::Below(&doomed.id));
    add("other", Spot::Top);
    add("grandchild", Spot::Below(&child.id));
    objects::delete(&mut documents, &doomed).unwrap();
    assert_eq!(names(&documents, &scene), ["top", "sibling", "other"]);
}

#[test]
fn a_new_parent_leaves_an_object_where_it_is_in_the_world() {
    let (mut documents, scene) = with_scene();
    let [parent, child] = ["a", "b"].map(|name| objects::add(&mut documents, &scene, name, Spot::Top).unwrap());
    objects::set_property(&mut documents, &parent, Property::Position, Value::vec2([100.0, 0.0]));
    objects::set_property(&mut documents, &parent, Property::Rotation, Value::Int(90));
    objects::set_property(&mut documents, &parent, Property::Scale, Value::vec2([2.0, 2.0]));
    objects::set_property(&mut documents, &child, Property::Position, Value::vec2([100.0, 50.0]));
    let before = documents.clone();

    objects::move_to(&mut documents, &child, Spot::Below(&parent.id)).unwrap();
    let now = ["position", "rotation", "scale"].map(|key| stored(&documents, &child).get(&[key]).unwrap().clone());
    assert_eq!(now, [Value::vec2([25.0, 0.0]), Value::Int(-90), Value::vec2([0.5, 0.5])]);
    assert!(objects::move_to(&mut documents, &parent, Spot::Below(&child.id)).is_err());
    objects::move_to(&mut documents, &child, Spot::Top).unwrap();
    assert_eq!(documents, before);
}

#[test]
fn an_instance_takes_values_but_no_change_of_structure() {
    let (mut documents, scene) = with_scene();
    let car = assets::create(&mut documents, Kind::Container, "Car");
    objects::add(&mut documents, &car, "Wheel", Spot::Top).unwrap();
    let placed = objects::place(&mut documents, &scene, &car, Spot::Top).unwrap();
    let path = documents.containers[&car].objects[0].id.clone();
    let wheel = Subject::new(&scene, &format!("{}/{path}", placed.id));
    assert_eq!(wheel.sheet(&documents).unwrap().role, Role::Instance);
    let before = documents.clone();

    objects::set_property(&mut documents, &wheel, Property::Z, Value::Int(3));
    assert_eq!(documents.scenes[&scene].objects[0].content[&path].get(&["z"]), Some(&Value::Int(3)));
    values::remove(&mut documents, &wheel, &["z"]);
    assert!(objects::delete(&mut documents, &wheel).is_err());
    assert!(objects::move_to(&mut documents, &wheel, Spot::Top).is_err());
    assert!(objects::add(&mut documents, &scene, "Nut", Spot::Below(&wheel.id)).is_err());
    assert!(objects::place(&mut documents, &car, &car, Spot::Top).is_err());
    assert_eq!(documents, before);
}

#[test]
fn removing_a_group_leaves_its_objects() {
    let (mut documents, scene) = with_scene();
    let group = objects::add_group(&mut documents, &scene, "Walls").unwrap();
    let wall = objects::add(&mut documents, &scene, "Wall", Spot::InGroup(&group)).unwrap();
    assert_eq!(wall.sheet(&documents).unwrap().role, Role::TopLevel);
    assert_eq!(documents.scenes[&scene].objects[0].group, Some(group.clone()));
    objects::remove_group(&mut documents, &scene, &group);
    assert_eq!(documents.scenes[&scene].objects[0].group, None);
}

#[test]
fn a_variable_of_another_type_loses_the_values_that_objects_gave_it() {
    let (mut documents, scene) = with_scene();
    let graph = assets::create(&mut documents, Kind::Graph, "Counter");
    let variable = variables::add(&mut documents, &graph, "count", Type::Int).unwrap();
    let object = objects::add(&mut documents, &scene, "Hero", Spot::Top).unwrap();
    let id = documents.graphs[&graph].id.clone();
    let keys = values::variable_keys(&id, &variable);
    values::set(&mut documents, &object, &keys, Value::Int(5), &Value::Int(0));

    variables::change(&mut documents, &graph, &variable, |it| it.value = Some(Value::Int(1)));
    assert_eq!(stored(&documents, &object).get(&keys), Some(&Value::Int(5)));
    let before = documents.clone();
    variables::change(&mut documents, &graph, &variable, |it| it.ty = "text".to_owned());
    assert_eq!(uses::mend(&mut documents, &before, &crate::library(&Default::default())).to_string(), "1 value");
    assert_eq!(documents.graphs[&graph].variables[&variable].value, None);
    assert_eq!(stored(&documents, &object).get(&keys[..2]), Some(&Value::Table(Table::new())));
}

#[test]
fn a_removed_node_takes_its_wires_along() {
    let mut documents = Documents::default();
    let file = assets::create(&mut documents, Kind::Graph, "Graph");
    let graph = document(&mut documents.graphs, &file).unwrap();
    let [first, middle, last] =
        ["on_start", "spawn", "log"].map(|kind| nodes::add(graph, kind, Table::new(), [0.0; 2]));
    for (output, input) in [
        (Pin::new(&first, Side::FlowOut, "out"), Pin::new(&middle, Side::FlowIn, "")),
        (Pin::new(&middle, Side::DataOut, "object"), Pin::new(&last, Side::DataIn, "value")),
    ] {
        wires::connect(graph, &Wire { output, input });
    }
    assert_eq!(wires::all(graph).count(), 2);
    nodes::remove(graph, |id| id == middle);
    assert_eq!((wires::all(graph).count(), graph.nodes.len(), graph.layout.len()), (0, 2, 2));
}

#[test]
fn a_wire_is_judged_by_type_and_by_cycle_but_not_by_what_it_is_about_to_replace() {
    let library = spindle_graph_compiler::language_nodes().into_iter().collect();
    let mut documents = Documents::default();
    let file = assets::create(&mut documents, Kind::Graph, "Graph");
    let graph = document(&mut documents.graphs, &file).unwrap();
    let [floor, root, not, equal, sum, split] =
        ["floor", "sqrt", "not", "equal", "add", "split_vec2"].map(|it| nodes::add(graph, it, Table::new(), [0.0; 2]));
    graph.nodes[&equal].with.insert("b".to_owned(), Value::Int(3));
    let join = |documents: &Documents, from: &str, to: &str| {
        wires::between(
            documents,
            &library,
            &file,
            &Pin::new(to, Side::DataIn, "a"),
            &Pin::new(from, Side::DataOut, "result"),
        )
    };

    assert!(join(&documents, &root, &not).unwrap_err().0.contains("float"));
    assert_eq!(join(&documents, &root, &split).unwrap_err().0, "`a` takes vec2, but this wire carries float.");
    assert!(join(&documents, &sum, &split).is_ok(), "the sum can still be given a vec2");
    assert!(join(&documents, &not, &equal).is_ok(), "`b` can be made a bool next");
    let wire = join(&documents, &floor, &root).unwrap();
    wires::connect(document(&mut documents.graphs, &file).unwrap(), &wire);
    assert!(join(&documents, &root, &floor).unwrap_err().0.contains("depend on itself"));
}
