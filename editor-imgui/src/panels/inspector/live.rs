//! The inspector of an object of the running game. It shows the run's values, and an edit reaches the run at once.

use spindle_formats::documents::Graph;
use spindle_formats::schema::{Component, Property};
use spindle_formats::{Constant, Datum, Type};
use spindle_project::edits::variables;
use spindle_runtime::{ObjectKey, Run};

use super::{GROUP_ENABLED, field_of, ranged, row};
use crate::fields::{Field, Surroundings};
use crate::gui::fonts::Icon;
use crate::gui::{Gui, Row, theme};
use crate::session::Session;

const FLEETING: &str = "What you change here is gone after Stop.";

pub(super) fn show(gui: &Gui, session: &mut Session, key: ObjectKey) -> Option<()> {
    let run = &mut session.play.as_mut()?.stage.run;
    let around = Surroundings::of(&session.compiled.documents);
    let behaviors: Vec<_> = run.object(key)?.behaviors().map(str::to_owned).collect();
    gui.section((Icon::Play, theme::PLAYING), "Running object", FLEETING, None);
    properties(gui, run, key, None, &around);
    for &component in Component::ALL {
        let (spec, object) = (component.spec(), run.object(key)?);
        if Property::stored_in(Some(component)).any(|property| object.get(property).is_some()) {
            let _scope = gui.scope(spec.label);
            gui.section((Icon::Component, theme::SCENE), spec.label, spec.doc, None);
            properties(gui, run, key, Some(component), &around);
        }
    }
    for graph in around.documents.graphs.values().filter(|graph| behaviors.contains(&graph.id)) {
        behavior(gui, run, key, graph, &around);
    }
    Some(())
}

pub(super) fn group(gui: &Gui, session: &mut Session, id: &str) -> Option<()> {
    let run = &mut session.play.as_mut()?.stage.run;
    let (_, mut enabled) = run.groups().find(|&(group, _)| group == id)?;
    gui.section((Icon::Play, theme::PLAYING), "Running group", FLEETING, None);
    gui.label("Enabled", theme::LABEL, GROUP_ENABLED);
    if gui.switch("Enabled", &mut enabled) {
        run.enable_group(id, enabled);
    }
    Some(())
}

fn properties(gui: &Gui, run: &mut Run, key: ObjectKey, component: Option<Component>, around: &Surroundings) {
    for property in Property::stored_in(component) {
        let object = run.object(key).filter(|it| property != Property::KeepOnSceneLoad || it.parent().is_none());
        let spec = property.spec();
        if let Some(now) = object.and_then(|object| object.get(property))
            && let Some(changed) =
                live_row(gui, run, (spec.label, spec.doc), (spec.ty.clone(), field_of(spec)), now, around)
        {
            run.set_property(key, property, changed.datum());
        }
    }
}

fn behavior(gui: &Gui, run: &mut Run, key: ObjectKey, graph: &Graph, around: &Surroundings) {
    let title = graph.name.as_ref().unwrap_or(&graph.id);
    let (_scope, _id) = (gui.scope(title), gui.distinct(&graph.id));
    gui.section((Icon::Graph, theme::GRAPH), title, "", None);
    for (id, variable) in &graph.variables {
        let (_id, name) = (gui.distinct(id), variables::name(id, variable));
        let ty = around.documents.type_named(&variable.ty);
        if let Some(ty) = ty.as_ref().filter(|ty| ty.is_compound())
            && let Some(text) = run.object(key).and_then(|object| object.variable_text(&graph.id, id, ty))
        {
            gui.label(name, theme::LABEL, &variable.ty);
            gui.paragraph(name, theme::TEXT, &text);
        }
        let read = |ty: Type| Some((ty.clone(), run.object(key)?.variable(&graph.id, id, ty)?));
        if let Some((ty, now)) = ty.and_then(read)
            && let Some(changed) = live_row(
                gui,
                run,
                (name, &variables::tooltip(variable)),
                (ty.clone(), ranged(ty, variable.range)),
                now,
                around,
            )
        {
            run.set_variable(key, &graph.id, id, changed.datum());
        }
    }
}

/// Like [`row`], for a value of the run. There an object is one of those that exist now, and not an id.
fn live_row(
    gui: &Gui,
    run: &Run,
    (label, tip): (&str, &str),
    (ty, field): (Type, Field),
    now: Datum,
    around: &Surroundings,
) -> Option<Constant> {
    let Datum::Object(index) = now else { return ty.read(&row(gui, label, tip, field, &ty.write(now), around)?).ok() };
    let name_at = |index: Option<u32>| index.and_then(|index| run.object_at(index)).map_or("None", |it| it.name());
    gui.label(label, theme::LABEL, tip);
    gui.picker(label, name_at(index), gui.room(), || {
        let objects = (0..).filter(|&index| run.object_at(index).is_some()).take(run.objects().count());
        let choices: Vec<_> = [None].into_iter().chain(objects.map(Some)).collect();
        let mut picked = None;
        gui.visible_rows(choices.len(), |nth| {
            let _id = gui.distinct(nth);
            if (Row { selected: choices[nth] == index, ..Row::new(name_at(choices[nth])) }).show(gui) {
                picked = Some(Constant::Object(choices[nth]));
            }
        });
        picked
    })
}
