//! An object or a scene as an animation has it at one time, and beside it the sheet that a clip's frames come from.

use glam::Vec2;
use spindle_formats::animation::{FRAMES_PER_SECOND, answers_to};
use spindle_formats::documents::Animation;
use spindle_formats::schema::Property;
use spindle_formats::stock::is_stock;
use spindle_formats::{Datum, Documents, Value};
use spindle_project::edits::animations;
use spindle_project::edits::assets::{self, Asset, Kind};
use spindle_project::edits::values::{self, Subject};
use spindle_runtime::View;

use super::edit;
use crate::backend::{Backend, Tab};
use crate::editors::Part;
use crate::fields::Surroundings;
use crate::forms::{choice_row, row, whole};
use crate::gui::fonts::BODY;
use crate::gui::{Gui, Rect, theme};
use crate::session::{self, Session};
use crate::sheets::Sheet;

#[derive(Default)]
pub(super) struct Preview {
    /// The file of the asset that was chosen to show it.
    model: Option<String>,
    /// The revision and the file that the stage is of.
    made_from: (u64, String),
    /// With the part of the world that holds all of it at rest.
    stage: Option<(session::Preview, Rect)>,
}

/// What the animation can be shown on, the likeliest first.
fn models<'a>(documents: &'a Documents, animation: &Animation) -> Vec<Asset<'a>> {
    if let Some(scene) = &animation.scene {
        return Vec::from_iter(assets::with_id(documents, Kind::Scene, scene));
    }
    let mut models = [Kind::Object, Kind::Container].map(|kind| assets::list(documents, kind)).concat();
    models.retain(|it| !is_stock(it.file));
    models.sort_by_key(|model| {
        let values =
            documents.objects.get(model.file).map_or_else(|| &documents.containers[model.file].values, |it| &it.values);
        let plays = values.get(&["animator", "autoplay"]).and_then(Value::as_text) == Some(&animation.id);
        (!plays, !animation.id.starts_with(model.id), values.get(&["sprite"]).is_none())
    });
    models
}

impl Preview {
    pub(super) fn show(
        &mut self,
        gui: &Gui,
        session: &mut Session,
        file: &str,
        time: f64,
        height: f32,
        backend: Option<&mut Backend>,
    ) {
        let compiled = session.compiled.clone();
        let animation = &compiled.documents.animations[file];
        let models = models(&compiled.documents, animation);
        let model = models.iter().find(|it| Some(it.file) == self.model.as_deref()).or(models.first()).copied();
        gui.dummy([(gui.room() * 0.45).floor(), height]);
        let area = gui.item_rect();
        gui.fill(area, theme::CANVAS, 0.0);
        let Some(model) = model else {
            return gui.write_centered(area.center(), BODY, theme::DIM, "An object asset would show it here.");
        };
        if self.made_from != (compiled.revision, model.file.to_owned()) {
            self.made_from = (compiled.revision, model.file.to_owned());
            let stage =
                session::Preview::new(session.project.build(&session.library).pack, &session.registry, model).ok();
            self.stage = stage.map(|stage| (bounds(&stage), stage)).map(|(bounds, stage)| (stage, bounds));
        }
        if let Some((stage, bounds)) = &mut self.stage {
            pose(stage, animation, time);
            let margin = if animation.rows.is_empty() || model.kind == Kind::Scene { 1.2 } else { 3.0 };
            let view = View {
                center: bounds.center(),
                zoom: (area.size() / (bounds.size() * margin)).min_element(),
                size: area.size(),
            };
            if let Some(backend) = backend {
                backend.picture(
                    gui,
                    Tab::Asset,
                    area,
                    stage.picture.draw_from(&stage.run, view),
                    stage.run.game().pack(),
                );
            }
            let root = stage.run.objects().next().and_then(|key| stage.run.object(key));
            gui.record(
                "Preview",
                &format!(
                    "{:?}",
                    root.map(|it| [Property::Position, Property::SpriteFrame].map(|property| it.get(property)))
                ),
            );
        }
        gui.same_line();
        gui.child_window("sheet").size([0.0, height]).horizontal_scrollbar(true).build(|| {
            let labels = Vec::from_iter(models.iter().map(Asset::label));
            if let Some(index) = choice_row(gui, "Shown on", "This only chooses the preview.", model.label(), &labels) {
                self.model = Some(models[index].file.to_owned());
            }
            sheet(gui, session, file, model);
        });
    }
}

fn bounds(stage: &session::Preview) -> Rect {
    let corners = stage.run.objects().filter_map(|key| stage.run.object(key)).flat_map(|object| {
        object
            .extent()
            .into_iter()
            .flat_map(|area| [area.min, area.max])
            .map(move |it| object.transform().transform_point2(it).as_vec2())
    });
    corners
        .filter(|it| it.is_finite())
        .map(|it| Rect::around(it, 1.0))
        .reduce(Rect::union)
        .unwrap_or(Rect::around(Vec2::ZERO, 32.0))
}

fn pose(stage: &mut session::Preview, animation: &Animation, time: f64) {
    let mut set = |object: &Option<String>, property, value: Datum| {
        let is_it = |id: &str| object.as_ref().is_none_or(|wanted| answers_to(id).any(|it| it == wanted));
        let found = stage.run.objects().find(|&key| stage.run.object(key).is_some_and(|it| is_it(it.id())));
        found.inspect(|&key| stage.run.set_property(key, property, value));
    };
    if let Some(clip) = &animation.clip {
        let mut start = 0.0;
        for (frame, duration) in animations::frames(clip) {
            (start <= time + 1e-9).then(|| set(&clip.object, Property::SpriteFrame, Datum::Int(frame.into())));
            start += duration;
        }
    }
    for row in animation.rows.values() {
        if let Some(property) = row.property.as_deref().and_then(Property::with_port)
            && let ty = &property.spec().ty
            && let Some(value) = animations::value_at(row, ty, time).and_then(|value| ty.read(&value).ok())
        {
            set(&row.object, property, value.datum());
        }
    }
    stage.picture.capture(&stage.run);
}

/// How the model's image is cut, and its frames. A click on one adds it to the clip.
fn sheet(gui: &Gui, session: &mut Session, file: &str, model: Asset) {
    let (compiled, _scope) = (session.compiled.clone(), gui.scope("Sheet"));
    let Some(sheet) = Sheet::of_asset(gui, &compiled.documents, model.file) else {
        return gui.hint("With a sprite on it, its frames could be made a clip here.");
    };
    for (label, key, now) in [("Columns", "columns", sheet.grid.x), ("Rows", "rows", sheet.grid.y)] {
        let (now, around) = (Value::Int(now.into()), Surroundings::of(&compiled.documents));
        if let Some(value) = row(gui, label, "How the asset's image is cut.", whole(1.0, 8192.0), &now, &around) {
            let root = Subject::new(model.file, model.id);
            session.edit(&format!("Set {label}"), |documents| {
                values::set(documents, &root, &["sprite", key], value, &Value::Int(1))
            });
        }
    }
    let clicked = gui.cells(sheet.count(), sheet.grid.x.min((gui.room() / 46.0) as u32), 44.0, |frame, area| {
        sheet.paint(gui, frame, area.grown(-2.0))
    });
    gui.tip("A click adds the frame to the clip.");
    if let Some(frame) = clicked {
        edit(session, file, "Add frame", |animation| {
            let mut frames = animation.clip.as_ref().map(animations::frames).unwrap_or_default();
            frames.push((frame, frames.last().map_or(FRAMES_PER_SECOND.recip(), |it| it.1)));
            animations::set_frames(animation, &frames);
            Some(Part::Frame(frames.len() - 1))
        });
    }
}
