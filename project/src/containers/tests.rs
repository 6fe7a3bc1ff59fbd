//! Operations on a scene with cars in it, judged by what is stored and by what the scene compiles to.

use fastrand::Rng;
use spindle_formats::pack::Object;
use spindle_formats::text::Kind;
use spindle_formats::{Documents, Value};

use super::*;
use crate::edits::values::{self, Subject};

const SCENE: &str = "a.scene.toml";
const CAR: &str = "car.container.toml";
const PERSON: &str = "person.container.toml";
const HAT: &str = "hat.object.toml";
const TARGET: [&str; 4] = ["behaviors", "follow", "with", "target"];

fn project(objects: &str) -> Documents {
    let files = [
        ("follow.graph.toml", "id = 'follow'\nvariables.target.type = 'object'"),
        ("lead.graph.toml", "id = 'lead'\nvariables = { team.type = 'list<post>', ranks.type = 'map<object, int>' }"),
        ("post.record.toml", "id = 'post'\nfields = { who.type = 'object', title.type = 'text' }"),
        (HAT, "id = 'hat'\nz = 1\nbox = {}\nbehaviors.follow = {}"),
        (PERSON, "id = 'person'\nobjects = [{ id = 'hat', asset = 'hat', z = 2, behaviors.follow.with.target = '.' }]"),
        (
            CAR,
            "id = 'car'
             behaviors.follow.with.target = 'driver/hat'
             objects = [
                 { id = 'cap', parent = 'wheel', behaviors.follow.with.target = '.' },
                 { id = 'driver', asset = 'person', content.hat.z = 3 },
                 { id = 'wheel', z = 7 },
             ]",
        ),
        (SCENE, &format!("id = 'a'\nobjects = [{objects}]")),
    ];
    let mut documents = Documents::default();
    for (file, text) in files {
        assert_eq!(Kind::of(file).unwrap().read(file, text, &mut documents), Ok(vec![]));
    }
    documents
}

fn subject(id: &str) -> Subject {
    Subject::new(SCENE, id)
}

fn z(documents: &Documents, subject: &Subject) -> Option<f64> {
    subject.sheet(documents)?.values.get(&["z"])?.as_number()
}

fn apply_to(documents: &mut Documents, id: &str, keys: &[&str], file: &str) -> Result<(), crate::edits::Refusal> {
    let base = bases(documents, &subject(id), keys).into_iter().find(|base| base.subject.file == file).unwrap();
    apply(documents, &subject(id), keys, &base)
}

/// The scene as it is built, apart from which asset each object has, and the number of problems.
fn built(documents: &Documents) -> (Vec<Object>, usize) {
    let mut build = spindle_graph_compiler::compile(documents, &Default::default());
    let objects =
        build.pack.scenes.remove(0).objects.to_vec().into_iter().map(|object| Object { asset: None, ..object });
    (objects.collect(), build.problems.len())
}

#[test]
fn only_what_differs_is_stored_on_the_placed_container_by_path() {
    let mut documents = project("{ id = 'c', asset = 'car' }");
    let (before, hat) = (documents.clone(), subject("c/driver/hat"));
    values::set(&mut documents, &hat, &["z"], Value::Int(4), &Value::Int(0));
    assert_eq!(documents, project("{ id = 'c', asset = 'car', content.'driver/hat'.z = 4 }"));
    values::set(&mut documents, &hat, &["z"], Value::Int(3), &Value::Int(0));
    values::set(&mut documents, &hat, &TARGET, "c/driver".into(), &"".into());
    assert_eq!(documents, before);
}

#[test]
fn nothing_can_be_added_to_an_instance() {
    let mut documents = project("{ id = 'c', asset = 'car' }");
    values::add_part(&mut documents, &subject("c/wheel"), &["camera"]);
    values::set(&mut documents, &subject("c/wheel"), &["camera", "zoom"], Value::Int(2), &Value::Int(1));
    assert_eq!(documents, project("{ id = 'c', asset = 'car' }"));
}

#[test]
fn reset_goes_back_to_the_nearest_base() {
    let mut documents = project("{ id = 'c', asset = 'car', content.'driver/hat'.z = 4 }");
    values::remove(&mut documents, &subject("c/driver/hat"), &["z"]);
    assert_eq!(z(&documents, &subject("c/driver/hat")), Some(3.0));
    assert_eq!(documents, project("{ id = 'c', asset = 'car' }"));
}

#[test]
fn a_value_has_bases_exactly_when_it_overrides_one() {
    let documents = project(
        "{ id = 'c', asset = 'car', z = 1, content = { 'driver/hat'.z = 4, wheel.z = 4 } }, { id = 'plain', z = 1 }",
    );
    let files = |id, key| {
        Vec::from_iter(bases(&documents, &subject(id), &[key]).into_iter().map(|it| (it.kind, it.subject.file)))
    };
    let (container, asset) =
        (|file: &str| (BaseKind::Container, file.into()), |file: &str| (BaseKind::Asset, file.into()));
    assert_eq!(files("c/driver/hat", "z"), [container(CAR), container(PERSON), asset(HAT)]);
    assert_eq!(files("c/wheel", "z"), [container(CAR)]);
    assert_eq!(files("c", "z"), [asset(CAR)]);
    assert_eq!([files("plain", "z"), files("c/wheel", "rotation"), files("c/gone", "z")], [[], [], []]);
}

#[test]
fn after_apply_to_container_the_instances_that_had_the_old_value_follow() {
    let cars = ["content.wheel.z = 9", "z = 0", "content.wheel.z = 7", "content.wheel.z = 8"];
    let cars = cars.iter().enumerate().map(|(n, keys)| format!("{{ id = 'c{n}', asset = 'car', {keys} }},"));
    let mut documents = project(&cars.collect::<String>());
    apply_to(&mut documents, "c0/wheel", &["z"], CAR).unwrap();
    assert_eq!([0, 1, 2, 3].map(|n| z(&documents, &subject(&format!("c{n}/wheel"))).unwrap()), [9.0, 9.0, 9.0, 8.0]);
    assert!(documents.scenes[SCENE].objects[0].content.is_empty());
}

#[test]
fn apply_to_asset_drops_the_templates_overrides_too() {
    let mut documents = project("{ id = 'c', asset = 'car', content.'driver/hat'.z = 4 }");
    apply_to(&mut documents, "c/driver/hat", &["z"], HAT).unwrap();
    let hats = [subject("c/driver/hat"), Subject::new(CAR, "car/driver/hat"), Subject::new(PERSON, "person/hat")];
    for hat in hats {
        assert_eq!((z(&documents, &hat), bases(&documents, &hat, &["z"])), (Some(4.0), vec![]));
    }
}

#[test]
fn an_applied_reference_takes_the_containers_id_and_cannot_lead_outside() {
    let mut documents =
        project("{ id = 'c', asset = 'car', content.'driver/hat'.behaviors.follow.with.target = 'c/wheel' }");
    let before = documents.clone();
    assert!([PERSON, HAT].iter().all(|file| apply_to(&mut documents, "c/driver/hat", &TARGET, file).is_err()));
    assert_eq!(documents, before);
    apply_to(&mut documents, "c/driver/hat", &TARGET, CAR).unwrap();
    assert_eq!(documents.containers[CAR].objects[1].content["hat"].get(&TARGET), Some(&"wheel".into()));
    assert_eq!(built(&documents), built(&before));
}

#[test]
fn unpacked_objects_are_the_same_and_no_longer_follow_the_template() {
    let mut documents = project(
        "{ id = 'flag', parent = 'c', behaviors.follow.with.target = 'c/driver/hat' },
         { id = 'c', asset = 'car', content = { 'driver/hat'.z = 4, wheel = { rotation = 5, camera.zoom = 2 }, gone.z = 1 } }",
    );
    let before = built(&documents);
    unpack(&mut documents, &subject("c")).unwrap();
    documents.containers.remove(CAR);
    assert_eq!(built(&documents), before);
    let root = documents.scenes[SCENE].objects.iter().find(|object| object.id == "c").unwrap();
    assert_eq!(Vec::from_iter(root.content.keys()), ["wheel", "gone"]);
    assert!(unpack(&mut documents, &subject("c")).is_err());
}

#[test]
fn unpacking_inside_a_container_leaves_its_instances_and_their_edits_as_they_were() {
    let mut documents = project("{ id = 'c', asset = 'car', content.'driver/hat'.rotation = 4 }");
    let before = built(&documents);
    unpack(&mut documents, &Subject::new(CAR, "car/driver")).unwrap();
    documents.containers.remove(PERSON);
    assert_eq!(built(&documents), before);
}

#[test]
fn a_new_container_takes_the_tree_and_references_follow() {
    let mut documents = project(
        "{ id = 'ship', position = [1, 2], z = 1, behaviors.follow.with.target = 'gun' },
         { id = 'gun', parent = 'ship', behaviors.follow.with.target = 'foe' },
         { id = 'foe', behaviors.follow.with.target = 'gun' }",
    );
    let file = &make_container(&mut documents, &subject("ship")).unwrap();
    let (kind, id) = (Kind::of(file).unwrap(), &documents.containers[file].id);
    let expected = project(&format!(
        "{{ id = 'ship', asset = '{id}', position = [1, 2], content.gun.behaviors.follow.with.target = 'foe' }},
         {{ id = 'foe', behaviors.follow.with.target = 'ship/gun' }}",
    ));
    assert_eq!(documents.scenes, expected.scenes);
    let text = "name = \"ship\"\nz = 1\n\n[behaviors.follow]\nwith.target = \"gun\"\n\n\
                [[objects]]\nid = \"gun\"\nbehaviors.follow = {}\n";
    assert_eq!(kind.write(&kind.table(&documents, file).unwrap()), format!("id = \"{id}\"\n{text}"));
}

#[test]
fn references_inside_lists_maps_and_records_follow_into_a_container_and_out_of_it() {
    let lead = "behaviors.lead.with = { team = [{ who = 'gun', title = 'gun' }], ranks = { gun = 1, ship = 2 } }";
    let mut documents = project(&format!(
        "{{ id = 'ship', {lead} }}, {{ id = 'foe', {lead} }},
         {{ id = 'gun', parent = 'ship', behaviors.lead.with.ranks = [['gun', 1], ['foe', 2]] }}"
    ));
    let values = |documents: &Documents| {
        let (objects, problems) = built(documents);
        (Vec::from_iter(objects.into_iter().map(|object| object.behaviors)), problems)
    };
    let before = values(&documents);
    let file = &make_container(&mut documents, &subject("ship")).unwrap();
    let ranks = documents.containers[file].values.get(&["behaviors", "lead", "with", "ranks"]);
    assert_eq!(ranks, Value::from_toml("{ gun = 1, '.' = 2 }").as_ref());
    assert_eq!(values(&documents), (before.0.clone(), 0));
    unpack(&mut documents, &subject("ship")).unwrap();
    assert_eq!(values(&documents), before);
}

#[test]
fn a_map_that_is_given_to_a_variable_replaces_the_old_one_whole() {
    let mut documents = project("{ id = 'a', behaviors.lead.with.ranks = { a = 1 } }, { id = 'b' }");
    let (keys, ranks) = (["behaviors", "lead", "with", "ranks"], Value::from_toml("{ b = 2 }").unwrap());
    values::set(&mut documents, &subject("a"), &keys, ranks.clone(), &"".into());
    assert_eq!(subject("a").sheet(&documents).unwrap().values.get(&keys), Some(&ranks));
}

#[test]
fn no_series_of_applying_unpacking_and_making_containers_changes_the_object_it_is_done_to() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let mut documents = project(
            "{ id = 'c', asset = 'car' }, { id = 'd', asset = 'car', parent = 'c' }, { id = 'e', asset = 'hat' }",
        );
        for step in 0..12 {
            let ids = Vec::from_iter(built(&documents).0.into_iter().map(|object| object.id));
            let index = rng.usize(..ids.len());
            let (id, other) = (&ids[index], rng.choice(&ids).unwrap().as_str());
            let (keys, value) =
                if rng.bool() { (&TARGET[..], other.into()) } else { (&["z"][..], Value::Int(step + 10)) };
            values::set(&mut documents, &subject(id), keys, value, &"".into());
            let (before, problems) = built(&documents);
            assert_eq!(problems, 0, "seed {seed}, step {step}");
            let nameless = |objects: Vec<Object>| {
                Vec::from_iter(objects.into_iter().map(|it| Object { id: String::new(), name: String::new(), ..it }))
            };
            if let Some(base) = rng.choice(bases(&documents, &subject(id), keys)).filter(|_| rng.bool()) {
                let _ = apply(&mut documents, &subject(id), keys, &base);
                assert_eq!(built(&documents).0[index], before[index], "seed {seed}, step {step}");
            } else if unpack(&mut documents, &subject(id)).is_ok() {
                assert_eq!(built(&documents).0, before, "seed {seed}, step {step}");
            } else {
                let _ = make_container(&mut documents, &subject(id));
                assert_eq!(nameless(built(&documents).0), nameless(before), "seed {seed}, step {step}");
            }
        }
    }
}
