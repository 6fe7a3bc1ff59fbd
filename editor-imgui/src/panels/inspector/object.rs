//! The inspector of a stored object: its properties, tags, components and behaviors, all from the schema.

use std::collections::HashMap;

use imgui::StyleColor;
use spindle_formats::documents::{BEHAVIORS, ObjectValues, TAGS};
use spindle_formats::nodes::DataSetting;
use spindle_formats::schema::{Component, Property};
use spindle_formats::stock::is_stock;
use spindle_formats::{Documents, Type, Value};
use spindle_project::containers::{self, Base, BaseKind};
use spindle_project::edits::assets::{self, Kind};
use spindle_project::edits::values::{self, Role, Sheet, Subject};
use spindle_project::edits::{numbered, stock, variables};

use super::{field_of, ranged};
use crate::fields::{Field, Surroundings};
use crate::gui::fonts::Icon;
use crate::gui::theme::{self, Rgba};
use crate::gui::{Gui, Row};
use crate::session::Session;

/// What is known about one object in one revision. Finding it out takes as long as the scene is large.
#[derive(Default)]
pub(super) struct Memory {
    about: Option<(u64, Vec<Subject>)>,
    sheet: Option<Sheet>,
    /// The further selected objects, with their values.
    others: Vec<(Subject, ObjectValues)>,
    /// The keys of the rows in which those differ from it.
    mixed: HashMap<String, bool>,
    /// The file of the asset that it was placed from.
    asset: Option<String>,
    /// The bases of each stored value, by its keys.
    bases: HashMap<String, Vec<Base>>,
    new_tag: String,
    /// What is typed in the list of parts to add.
    search: String,
}

struct Form<'a> {
    gui: &'a Gui<'a>,
    session: &'a mut Session,
    documents: &'a Documents,
    around: Surroundings<'a>,
    subject: &'a Subject,
    sheet: &'a Sheet,
    others: &'a [(Subject, ObjectValues)],
    mixed: &'a mut HashMap<String, bool>,
    bases: &'a mut HashMap<String, Vec<Base>>,
}

pub(super) fn show(gui: &Gui, session: &mut Session, memory: &mut Memory, subject: &Subject) -> Option<()> {
    let (compiled, outline) = (session.compiled.clone(), session.outline.clone());
    let (documents, subjects) = (&compiled.documents, session.subjects());
    if memory.about.as_ref().is_none_or(|(revision, known)| *revision != compiled.revision || known != subjects) {
        let (tree, about) = (values::expand(documents, &subject.file), Some((compiled.revision, subjects.to_vec())));
        let sheet_of = |subject: &Subject| subject.sheet_in(documents, tree.as_ref()?);
        let others = subjects.iter().skip(1).filter_map(|it| Some((it.clone(), sheet_of(it)?.values))).collect();
        let weakest = tree.as_ref().and_then(|tree| tree.objects[tree.index_of(&subject.id)?].layers.first());
        let asset = weakest.map(|it| it.file.to_owned()).filter(|file| *file != subject.file);
        *memory = Memory { about, sheet: sheet_of(subject), others, asset, ..Memory::default() };
    }
    if !memory.others.is_empty() {
        let text = format!(
            "{} objects are selected. A change goes to each. Values in which they differ are dimmed.",
            memory.others.len() + 1
        );
        gui.paragraph("Several", theme::ACCENT, &text);
    }
    let objects = (session.tree().as_ref() == Some(&subject.file)).then_some(&*outline);
    let around = Surroundings { objects, ..Surroundings::of(documents) };
    let mut form = Form {
        gui,
        session,
        documents,
        around,
        subject,
        sheet: memory.sheet.as_ref()?,
        others: &memory.others,
        mixed: &mut memory.mixed,
        bases: &mut memory.bases,
    };
    form.own_properties(memory.asset.as_deref());
    if form.others.is_empty() {
        form.tags(&mut memory.new_tag);
    }
    Component::ALL.iter().for_each(|&component| form.component(component));
    for graph in form.names_in(BEHAVIORS) {
        form.is_common(&[BEHAVIORS, &graph]).then(|| form.behavior(&graph));
    }
    form.additions(&mut memory.search);
    if memory.others.is_empty() {
        super::content::show(gui, session, subject);
    }
    Some(())
}

impl Form<'_> {
    fn subjects(&self) -> impl Iterator<Item = &Subject> {
        [self.subject].into_iter().chain(self.others.iter().map(|it| &it.0))
    }

    /// Whether the other selected objects have this component or behavior too.
    fn is_common(&self, keys: &[&str]) -> bool {
        self.others.iter().all(|(_, values)| values.get(keys).is_some())
    }

    fn names_in(&self, key: &str) -> Vec<String> {
        self.sheet.values.get(&[key]).and_then(Value::as_table).iter().flat_map(|table| table.keys().cloned()).collect()
    }

    fn own_properties(&mut self, asset: Option<&str>) {
        let (icon, title, tip) = match self.sheet.role {
            Role::Asset if self.documents.containers.contains_key(&self.subject.file) => {
                (Icon::Container, "Container", "")
            }
            Role::Asset => (Icon::Object, "Object asset", "What its placed and spawned objects start from."),
            Role::Instance => {
                (Icon::Instance, "Part of a container", "Its values can be edited, but not its structure.")
            }
            Role::TopLevel | Role::Child => (Icon::Object, "Object", ""),
        };
        let opens = asset.map(|_| (Icon::Open, "Open its asset"));
        if self.gui.section((icon, theme::OBJECT), title, tip, opens) {
            asset.iter().for_each(|file| self.session.open(file));
        }
        // Below the top level the switch counts for nothing.
        let may_be_kept = matches!(self.sheet.role, Role::Asset | Role::TopLevel);
        let is_kept = self.sheet.values.get(&[Property::KeepOnSceneLoad.spec().key]) == Some(&Value::Bool(true));
        let matters = |property: &Property| match property {
            Property::KeepOnSceneLoad => may_be_kept,
            Property::Name => self.others.is_empty(),
            Property::UsesEntrances => may_be_kept && is_kept,
            _ => true,
        };
        for property in Vec::from_iter(Property::stored_in(None).filter(matters)) {
            self.property(&[], property);
        }
    }

    fn property(&mut self, table: &[&str], property: Property) {
        let spec = property.spec();
        let own_id = self.subject.id.rsplit('/').next().filter(|_| property == Property::Name);
        let default = own_id.map_or_else(|| spec.default.to_value(), Value::from);
        self.row(&[table, &[spec.key]].concat(), spec.label, spec.doc, field_of(spec), &default);
    }

    /// Where the value at `keys` can be applied. It is an override exactly when there is such a place.
    fn bases(&mut self, keys: &[&str]) -> Vec<Base> {
        let find = || containers::bases(self.documents, self.subject, keys);
        self.sheet
            .stored
            .get(keys)
            .map(|_| self.bases.entry(keys.join("\n")).or_insert_with(find).clone())
            .unwrap_or_default()
    }

    /// Draws a row's label, then `content` with the width that it has, then the buttons of an override.
    fn labelled(&mut self, keys: &[&str], label: &str, tip: &str, content: impl FnOnce(&mut Self, f32)) {
        let (gui, bases, subject) = (self.gui, self.bases(keys), self.subject);
        let _id = gui.distinct(keys);
        gui.label(label, if bases.is_empty() { theme::LABEL } else { theme::GOLD }, tip);
        let (width, end) = (gui.room_beside(if bases.is_empty() { 0 } else { 2 }), gui.cursor_pos()[0]);
        content(self, width);
        if bases.is_empty() {
            return;
        }
        let _scope = gui.scope(label);
        gui.same_line_with_pos(end + width);
        if gui.icon_button(Icon::Reset, theme::GOLD, "Reset") {
            self.session.edit(&format!("Reset {label}"), |documents| values::remove(documents, subject, keys));
        }
        gui.same_line_with_spacing(0.0, 0.0);
        let step = |base: &Base| if base.kind == BaseKind::Asset { "Apply to asset" } else { "Apply to container" };
        let chosen = if let [only] = &bases[..] {
            gui.icon_button(Icon::Up, theme::GOLD, step(only)).then_some(only)
        } else {
            let offer = |base: &&Base| {
                let detail = assets::in_file(self.documents, &base.subject.file).map_or("", |asset| asset.label());
                let _id = gui.distinct(&base.subject.file);
                Row { detail, ..Row::new(step(base)) }.show(gui)
            };
            let opens = gui.icon_button(Icon::Up, theme::GOLD, "Apply");
            gui.popup("Apply", opens, 280.0, || bases.iter().filter(offer).reduce(|first, _| first)).flatten()
        };
        if let Some(base) = chosen {
            self.session.attempt(step(base), |documents| containers::apply(documents, subject, keys, base));
        }
    }

    fn row(&mut self, keys: &[&str], label: &str, tip: &str, field: Field, default: &Value) {
        let (others, subject, now) = (self.others, self.subject, self.sheet.values.get(keys).unwrap_or(default));
        let differs = || others.iter().any(|(_, values)| !values::same(values.get(keys).unwrap_or(default), now));
        let is_mixed = !others.is_empty() && *self.mixed.entry(keys.join("\n")).or_insert_with(differs);
        self.labelled(keys, label, tip, |form, width| {
            let dimmed = is_mixed.then(|| form.gui.push_style_color(StyleColor::Text, theme::DIM));
            let changed = field.show(form.gui, label, now, width, &form.around);
            drop(dimmed);
            if is_mixed {
                form.gui.tip("The selected objects differ in this.");
                form.gui.record(&format!("{label}/Mixed"), "");
            }
            let Some(value) = changed else { return };
            // Of a vec2, each object keeps the half that was not touched.
            let halves = |own: &Value| {
                let ([old, new], own) = ([now.as_vec2()?, value.as_vec2()?], own.as_vec2()?);
                Some(Value::vec2([0, 1].map(|half| if old[half] == new[half] { own[half] } else { new[half] })))
            };
            let is_pair = matches!(&field, Field::Typed(Type::Vec2) | Field::Ranged(Type::Vec2, _));
            let for_other = |own: &Value| halves(own).filter(|_| is_pair).unwrap_or_else(|| value.clone());
            let changes = others
                .iter()
                .map(|(subject, values)| (subject.clone(), for_other(values.get(keys).unwrap_or(default))));
            let changes = changes.chain([(subject.clone(), value.clone())]);
            form.session.edit(&format!("Set {label}"), |documents| values::set_each(documents, changes, keys, default));
        });
    }

    fn tags(&mut self, new_tag: &mut String) {
        let (gui, old) = (self.gui, self.sheet.values.get(&[TAGS]).and_then(Value::as_list).unwrap_or_default());
        let mut tags = old.to_vec();
        self.labelled(
            &[TAGS],
            "Tags",
            "Words for what kind of object this is, for queries and collisions.",
            |_, width| {
                let shown = old.iter().filter_map(Value::as_text).collect::<Vec<_>>().join(", ");
                gui.picker("Tags", if old.is_empty() { "None" } else { &shown }, width, || {
                    gui.focus_first_field();
                    gui.text_field("New", new_tag, "Type a tag, then Enter", gui.room());
                    let typed = Value::from(new_tag.trim());
                    if gui.enter_pressed() {
                        tags.extend(Some(typed).filter(|tag| *tag != "".into() && !old.contains(tag)));
                        gui.close_current_popup();
                    }
                    let mark = Some((Icon::Remove, theme::DIM, "Remove"));
                    let clicked = |tag: &str| Row { mark, ..Row::new(tag) }.icon(Icon::Tag, theme::LABEL).show(gui);
                    tags.retain(|tag| !(old.contains(tag) && clicked(tag.as_text().unwrap_or("?"))));
                    None::<()>
                });
            },
        );
        if tags != old {
            self.session.edit("Set Tags", |documents| values::set_tags(documents, self.subject, tags));
        }
    }

    /// The title bar of a component or a behavior. One that is inherited cannot be removed here.
    fn part(&mut self, keys: &[&str], icon: (Icon, Rgba), title: &str, tip: &str) {
        let removes = self.sheet.inherited.get(keys).is_none().then_some((Icon::Remove, "Remove"));
        if self.gui.section(icon, title, tip, removes) {
            let all: Vec<_> = self.subjects().cloned().collect();
            self.session.edit(&format!("Remove {title}"), |documents| {
                all.iter().for_each(|it| values::remove(documents, it, keys))
            });
        }
    }

    fn component(&mut self, component: Component) {
        let (spec, sheet) = (component.spec(), self.sheet);
        let mut show = |keys: &[&str], title: &str| {
            if !self.is_common(keys) {
                return;
            }
            let _scope = self.gui.scope(title);
            self.part(keys, (Icon::Component, theme::SCENE), title, spec.doc);
            let word = |key: &str| sheet.values.get(&[keys, &[key]].concat())?.as_text();
            for property in Property::stored_in(Some(component)).filter(|property| property.matters(word)) {
                self.property(keys, property);
            }
        };
        match sheet.values.get(&[spec.key]).and_then(Value::as_table) {
            Some(parts) if spec.named => {
                parts.keys().for_each(|name| show(&[spec.key, name], &format!("{} {name}", spec.label)))
            }
            Some(_) => show(&[spec.key], spec.label),
            None => {}
        }
    }

    fn behavior(&mut self, graph: &str) {
        let asset = assets::with_id(self.documents, Kind::Graph, graph);
        let title = asset.map_or(graph, |asset| asset.label());
        let tooltip = asset.and_then(|asset| self.documents.graphs.get(asset.file)?.tooltip.as_deref());
        let (_scope, _id) = (self.gui.scope(title), self.gui.distinct(graph));
        self.part(
            &[BEHAVIORS, graph],
            (Icon::Graph, theme::GRAPH),
            title,
            tooltip.unwrap_or("A behavior: a graph that runs on this object."),
        );
        let Some(asset) = asset else {
            return self.gui.paragraph("Problem", theme::WARNING, "There is no such graph.");
        };
        for (id, variable) in variables::declared(self.documents, asset.file).into_iter().flatten() {
            if let Some(ty) = self.documents.type_named(&variable.ty).filter(|_| !variable.local && !variable.hidden) {
                let default = variable.value.clone().unwrap_or_else(|| ty.default_written());
                let field = match ty.table_record() {
                    Some(_) if default.as_text().is_some() => Field::Data(DataSetting::Table),
                    _ => ranged(ty, variable.range),
                };
                self.row(
                    &values::variable_keys(graph, id),
                    variables::name(id, variable),
                    &variables::tooltip(variable),
                    field,
                    &default,
                );
            }
        }
        if (Row { dim: true, ..Row::new("Open the graph") }).icon(Icon::Open, theme::DIM).show(self.gui) {
            self.session.open(asset.file);
        }
    }

    fn additions(&mut self, search: &mut String) {
        let (gui, subject) = (self.gui, self.subject);
        gui.dummy([0.0, 4.0]);
        let opens = gui.action(Some(Icon::Add), "Add component or behavior", gui.room());
        if opens {
            search.clear();
        }
        gui.menu_of("Add", opens, || {
            gui.focus_first_field();
            gui.text_field("Search", search, "Search", gui.room());
            let words = search.to_lowercase();
            let others = self.others.iter().map(|(subject, values)| (subject, values));
            let all: Vec<_> = [(subject, &self.sheet.values)].into_iter().chain(others).collect();
            let mut is_first = !words.is_empty();
            let mut offer = |keys: &[&str], row: Row| {
                let (_id, text) = (gui.distinct(keys), row.text.to_lowercase());
                if all.iter().all(|(_, values)| values.get(keys).is_some())
                    || !words.split_whitespace().all(|word| text.contains(word))
                {
                    return;
                }
                let selected = std::mem::take(&mut is_first);
                if (Row { selected, ..row }).show(gui) || (selected && gui.enter_pressed()) {
                    gui.close_current_popup();
                    let lacking = all.iter().filter(|(_, values)| values.get(keys).is_none());
                    self.session.edit(&format!("Add {}", row.text), |documents| {
                        lacking.for_each(|it| values::add_part(documents, it.0, keys))
                    });
                }
            };
            // A further named part, such as a collider, would change an instance's structure.
            for spec in
                Component::ALL.iter().map(|it| it.spec()).filter(|it| !it.named || self.sheet.role != Role::Instance)
            {
                let name = numbered("main", "-", |name| self.sheet.values.get(&[spec.key, name]).is_some());
                let keys = [spec.key, &name];
                offer(&keys[..1 + usize::from(spec.named)], Row::new(spec.label).icon(Icon::Component, theme::SCENE));
            }
            for graph in assets::list(self.documents, Kind::Graph).into_iter().filter(|graph| !is_stock(graph.file)) {
                offer(
                    &[BEHAVIORS, graph.id],
                    Row { detail: "Behavior", ..Row::new(graph.label()) }.icon(Icon::Graph, theme::GRAPH),
                );
            }
        });
        let opens = gui.action(Some(Icon::Add), "Add stock behavior", gui.room());
        gui.menu_of("Stock", opens, || self.stock_additions());
    }

    /// A click on a row adds the behavior, and one on its mark adds a copy.
    fn stock_additions(&mut self) {
        let gui = self.gui;
        for graph in stock::offered(self.documents).filter(|it| self.sheet.values.get(&[BEHAVIORS, &it.id]).is_none()) {
            let (name, mark) = (graph.name.as_deref().unwrap_or(&graph.id), Some((Icon::Copy, theme::DIM, "Copy")));
            let _id = gui.distinct(&graph.id);
            let clicked = Row { mark, ..Row::new(name) }.icon(Icon::Graph, theme::GRAPH).show(gui);
            let copies = gui.pointer().x > gui.item_rect().max.x - Row::MARK_WIDTH;
            let tooltip = graph.tooltip.as_deref().unwrap_or_default();
            gui.tip(if copies { "Add a copy that belongs to the project, and can be changed." } else { tooltip });
            if clicked {
                let all: Vec<_> = self.subjects().cloned().collect();
                self.session.edit(&format!("Add {name}"), |documents| {
                    copies.then(|| stock::copy(documents, &graph.id));
                    all.iter().for_each(|subject| stock::add_behavior(documents, subject, &graph.id));
                });
            }
        }
    }
}
