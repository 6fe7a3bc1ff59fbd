//! The inspector of the running game. It shows the run's values, and an edit reaches the run at once.

use spindle_formats::documents::{Graph, Variable};
use spindle_formats::schema::{Component, Property};
use spindle_formats::{Constant, Datum, Type};
use spindle_project::edits::variables;
use spindle_runtime::debug::{Change, Subject};
use spindle_runtime::{ObjectKey, Run};

use super::{GROUP_ENABLED, field_of, ranged};
use crate::fields::{Field, Surroundings};
use crate::gui::fonts::Icon;
use crate::gui::{Gui, Row, theme};
use crate::session::Session;

const FLEETING: &str = "What you change here reaches the game at once, and Stop offers to keep it.";
const ASKING: &str = "Right-click a name to ask why it is so.";

/// The rows of one frame, and what they have been asked to do.
struct Rows<'a> {
    gui: &'a Gui<'a>,
    run: &'a Run,
    around: Surroundings<'a>,
    changes: Vec<Change>,
    question: Option<(Subject, String)>,
    watch: Option<String>,
}

fn with_rows(gui: &Gui, session: &mut Session, show: impl FnOnce(&mut Rows) -> Option<()>) -> Option<()> {
    let (run, around) = (session.play.as_ref()?.run(), Surroundings::of(&session.compiled.documents));
    let mut rows = Rows { gui, run, around, changes: Vec::new(), question: None, watch: None };
    show(&mut rows)?;
    let Rows { changes, question, watch, .. } = rows;
    changes.into_iter().for_each(|change| session.change(change));
    question.into_iter().for_each(|(subject, name)| session.ask_why(subject, name));
    if let Some(name) = watch {
        session.debugging.watches.push(name);
        session.reveal(crate::panels::Panel::Debugger);
    }
    Some(())
}

pub(super) fn object(gui: &Gui, session: &mut Session, key: ObjectKey) -> Option<()> {
    with_rows(gui, session, |rows| {
        let Some(object) = rows.run.object(key) else {
            gui.hint("The selected object is not there at this moment.");
            let asks = gui.action(Some(Icon::Why), "Why is it gone?", gui.room());
            rows.question = asks.then(|| (Subject::Presence(key), "the object is gone".into()));
            return Some(());
        };
        gui.section((Icon::Play, theme::PLAYING), "Running object", FLEETING, None);
        gui.hint(ASKING);
        rows.properties(key, None);
        for &component in Component::ALL {
            let spec = component.spec();
            if Property::stored_in(Some(component)).any(|property| object.get(property).is_some()) {
                let _scope = gui.scope(spec.label);
                gui.section((Icon::Component, theme::SCENE), spec.label, spec.doc, None);
                rows.properties(key, Some(component));
            }
        }
        let graphs = rows.around.documents.graphs.values();
        graphs.filter(|graph| object.behaviors().any(|it| it == graph.id)).for_each(|graph| rows.behavior(key, graph));
        Some(())
    })
}

/// Those that one file declares.
pub(super) fn shared(gui: &Gui, session: &mut Session, file: &str) -> Option<()> {
    with_rows(gui, session, |rows| {
        let (set, run, _scope) = (rows.around.documents.variables.get(file)?, rows.run, gui.scope("Running"));
        gui.section((Icon::Play, theme::PLAYING), "Running values", FLEETING, None);
        gui.hint(ASKING);
        for (id, variable) in &set.variables {
            let name = format!("{}.{id}", set.id);
            let (text, datum) = (|ty: &Type| run.shared_text(&name, ty), |ty| run.shared(&name, ty));
            let value = rows.variable((id, variable), (Subject::Shared(name.clone()), &name), text, datum);
            rows.changes.extend(value.map(|value| Change::Shared { id: name, value }));
        }
        Some(())
    })
}

pub(super) fn group(gui: &Gui, session: &mut Session, id: &str) -> Option<()> {
    let (_, mut enabled) = session.play.as_ref()?.run().groups().find(|&(group, _)| group == id)?;
    gui.section((Icon::Play, theme::PLAYING), "Running group", FLEETING, None);
    gui.label("Enabled", theme::LABEL, GROUP_ENABLED);
    if gui.switch("Enabled", &mut enabled) {
        session.change(Change::Group { id: id.into(), enabled });
    }
    Some(())
}

impl<'a> Rows<'a> {
    /// What a watch calls a value of an object.
    fn name_on(&self, key: ObjectKey, name: &str) -> String {
        format!("{}.{name}", self.run.object(key).map(|it| it.id()).filter(|id| !id.is_empty()).unwrap_or("self"))
    }

    /// The left half of a row. `name` is what a watch calls it, if it can.
    fn label(&mut self, (label, tip): (&str, &str), subject: Subject, name: &str) {
        let gui = self.gui;
        gui.label(label, theme::LABEL, tip);
        gui.record(&format!("{label} label"), label);
        gui.menu_of(&format!("{label} menu"), gui.right_clicked(), || {
            if Row::new("Why is it so?").icon(Icon::Why, theme::LABEL).show(gui) {
                self.question = Some((subject, label.into()));
            }
            if (Row { disabled: name.is_empty(), ..Row::new("Watch") }).icon(Icon::Watch, theme::LABEL).show(gui) {
                self.watch = Some(name.into());
            }
        });
    }

    fn properties(&mut self, key: ObjectKey, component: Option<Component>) {
        for property in Property::stored_in(component) {
            let object =
                self.run.object(key).filter(|it| property != Property::KeepOnSceneLoad || it.parent().is_none());
            let (spec, Some(now)) = (property.spec(), object.and_then(|object| object.get(property))) else { continue };
            let name = Property::ports().find(|&it| it == property).map(|it| self.name_on(key, it.spec().port));
            self.label((spec.label, spec.doc), Subject::Property(key, property), &name.unwrap_or_default());
            let value = self.field(spec.label, &spec.ty, field_of(spec), now);
            self.changes.extend(value.map(|value| Change::Property { object: key, property, value }));
        }
    }

    fn behavior(&mut self, key: ObjectKey, graph: &Graph) {
        let (gui, run, title) = (self.gui, self.run, graph.name.as_ref().unwrap_or(&graph.id));
        let (_scope, _id) = (gui.scope(title), gui.distinct(&graph.id));
        gui.section((Icon::Graph, theme::GRAPH), title, "", None);
        for (id, variable) in &graph.variables {
            let name = format!("{}.{id}", graph.id);
            let text = |ty: &Type| run.object(key)?.variable_text(&graph.id, id, ty);
            let datum = |ty| run.object(key)?.variable(&graph.id, id, ty);
            let watch = self.name_on(key, &name);
            let value = self.variable((id, variable), (Subject::Variable(key, name), &watch), text, datum);
            let change = |value| Change::Variable { object: key, graph: graph.id.clone(), variable: id.clone(), value };
            self.changes.extend(value.map(change));
        }
    }

    /// A list, a map or a record is only shown.
    fn variable(
        &mut self,
        (id, variable): (&str, &Variable),
        (subject, watch): (Subject, &str),
        text: impl FnOnce(&Type) -> Option<String>,
        datum: impl FnOnce(Type) -> Option<Datum<'a>>,
    ) -> Option<Constant> {
        let (_id, name) = (self.gui.distinct(id), variables::name(id, variable));
        let ty = self.around.documents.type_named(&variable.ty)?;
        if ty.is_compound() {
            let text = text(&ty)?;
            self.label((name, &variable.ty), subject, watch);
            self.gui.paragraph(name, theme::TEXT, &text);
            return None;
        }
        let now = datum(ty.clone())?;
        self.label((name, &variables::tooltip(variable)), subject, watch);
        self.field(name, &ty, ranged(ty.clone(), variable.range), now)
    }

    /// The right half of a row. In a run, an object is one of those that exist now, and not an id.
    fn field(&self, label: &str, ty: &Type, field: Field, now: Datum) -> Option<Constant> {
        let Self { gui, run, around, .. } = self;
        let Datum::Object(index) = now else {
            return ty.read(&field.show(gui, label, &ty.write(now), gui.room(), around)?).ok();
        };
        let name_at = |index: Option<u32>| index.and_then(|index| run.object_at(index)).map_or("None", |it| it.name());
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
}
