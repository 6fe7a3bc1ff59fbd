//! Where the world keeps each property of the schema. Files, graphs, animations and the editor all come through here.
//!
//! In a run, a [`Datum::Object`] holds the object's [`World::index`].

use std::sync::LazyLock;

use nonmax::NonMaxU16;
use spindle_formats::schema::{Component, FIELDS, Property};
use spindle_formats::{AssetKind, Datum, Type, pack};
use spindle_vm::{StateHasher, Trouble};

use super::{ObjectKey, Pose, World};
use crate::ui;

/// The numbers of a property that is a field.
fn numbers<'a>(value: &'a Datum) -> &'a [f64] {
    match value {
        Datum::Float(number) => std::slice::from_ref(number),
        Datum::Vec2(numbers) => numbers,
        _ => &[],
    }
}

/// Hashes a value that is no object.
pub(crate) fn hash_plain(value: Datum, hasher: &mut StateHasher) {
    match value {
        Datum::Bool(value) => hasher.bool(value),
        Datum::Int(value) => hasher.int(value as u64),
        Datum::Text(text) => hasher.text(text),
        Datum::Color(color) => hasher.int(color.to_bits().into()),
        Datum::List(items) => {
            hasher.count(items.len());
            items.iter().for_each(|item| hash_plain(item.datum(), hasher));
        }
        _ => numbers(&value).iter().for_each(|&number| hasher.float(number)),
    }
}

/// The fields that an object is stored with.
pub(super) fn stored_fields(stored: &pack::Object) -> [f64; FIELDS.len()] {
    let mut fields = [0.0; FIELDS.len()];
    fields[..5].copy_from_slice(&Pose::ORIGIN.fields());
    for (property, value) in stored.values.iter().chain(stored.parts.iter().flat_map(|part| &part.values)) {
        if let Some(first) = property.spec().field {
            fields[first.into()..].iter_mut().zip(numbers(&value.datum())).for_each(|(field, &number)| *field = number);
        }
    }
    fields
}

impl Pose {
    /// The pose from its parent that an object is stored with.
    pub(crate) fn stored(stored: &pack::Object) -> Self {
        let fields = stored_fields(stored);
        Self::from_fields(std::array::from_fn(|field| fields[field]))
    }
}

impl World {
    /// None if there is no such object, or it lacks the property's component.
    pub(crate) fn get(&self, key: ObjectKey, property: Property) -> Option<Datum<'_>> {
        let (record, spec) = (self.record(key)?, property.spec());
        if let Some(first) = spec.field {
            let index = self.index(key)?;
            let field = |offset| f64::from_bits(self.owners.get(first + offset, index));
            return Some(if spec.ty == Type::Vec2 {
                Datum::Vec2([field(0), field(1)])
            } else {
                Datum::Float(field(0))
            });
        }
        Some(match property {
            Property::Name => Datum::Text(self.name(key)?),
            Property::Enabled => Datum::Bool(record.own.enabled),
            Property::KeepOnSceneLoad => Datum::Bool(record.keep_on_scene_load),
            Property::RunsWhilePaused => Datum::Bool(record.own.runs_while_paused),
            Property::OnScreen => Datum::Bool(record.own.on_screen),
            Property::WorldPosition => Datum::Vec2(self.world_pose(key)?.position.into()),
            Property::Layer => {
                Datum::Text(record.own.layer.map_or("", |it| self.game.pack().id(AssetKind::Layer, it.get().into())))
            }
            Property::Z => Datum::Int(record.z),
            Property::CameraTarget => {
                Datum::Object(self.index(self.parts.cameras.get(key)?.target).map(|it| it as u32))
            }
            Property::Visible => Datum::Bool(self.veil(key).visible),
            Property::Opacity => Datum::Float(self.veil(key).opacity),
            Property::SortChildren => Datum::Bool(self.veil(key).sort_children),
            _ if spec.component == Some(Component::Collider) => {
                self.parts.colliders.get(key)?.get(self.stored(key)?, property)?
            }
            _ => self.parts.get(key, property)?.get(&self.game, &spec.ty),
        })
    }

    pub(crate) fn set(&mut self, key: ObjectKey, property: Property, value: Datum) -> Result<(), Trouble> {
        let (Some(record), spec) = (self.records.get_mut(key), property.spec()) else { return Err(Trouble::NO_OBJECT) };
        let switches = record.own;
        match (property, value) {
            (Property::Name, Datum::Text(name)) => {
                name.clone_into(self.names.entry(key));
                self.renamed.note(key);
            }
            (Property::Enabled, Datum::Bool(on)) => record.own.enabled = on,
            (Property::KeepOnSceneLoad, Datum::Bool(on)) => record.keep_on_scene_load = on,
            (Property::RunsWhilePaused, Datum::Bool(on)) => record.own.runs_while_paused = on,
            (Property::OnScreen, Datum::Bool(on)) => record.own.on_screen = on,
            (Property::WorldPosition, Datum::Vec2(position)) => self.set_world_position(key, position.into()),
            (Property::Layer, Datum::Text(id)) => {
                record.own.layer =
                    self.game.find(AssetKind::Layer, id).and_then(|it| NonMaxU16::new(it.try_into().ok()?))
            }
            (Property::Z, Datum::Int(z)) => record.z = z,
            (Property::Visible, Datum::Bool(on)) => self.veils.entry(key).visible = on,
            (Property::Opacity, Datum::Float(opacity)) => self.veils.entry(key).opacity = opacity,
            (Property::SortChildren, Datum::Bool(on)) => self.veils.entry(key).sort_children = on,
            (Property::CameraTarget, Datum::Object(index)) if self.parts.cameras.get(key).is_some() => {
                let target = index.and_then(|index| self.owners.keys().get(index as usize));
                self.parts.cameras.entry(key).target = target.copied().unwrap_or_default();
            }
            // A clip says its frame in every tick, and mostly the same one.
            (Property::SpriteFrame, Datum::Int(frame))
                if self.parts.sprites.get(key).is_some_and(|it| it.frame == frame) =>
            {
                return Ok(());
            }
            _ if spec.component == Some(Component::Collider) && !spec.port.is_empty() && value.is(&spec.ty) => {
                let lacks = self.lacks(key);
                self.parts.colliders.get_mut(key).ok_or(lacks)?.set(property, value);
            }
            _ => match (spec.field, self.parts.get_mut(key, property)) {
                (Some(first), _) if value.is(&spec.ty) => self.set_fields(key, first, numbers(&value)),
                (_, Some(held)) => held.set(&self.game, &spec.ty, value),
                _ => return Err(self.lacks(key)),
            },
        }
        if matches!(spec.component, Some(Component::Body | Component::Collider)) && spec.field.is_none()
            || property == Property::TilesMap
        {
            self.repaced.push(key);
        }
        match (spec.component, property) {
            (Some(Component::Sprite | Component::Box), _) => self.refresh_face(key),
            (Some(Component::Particles), _) => self.retune(key),
            (Some(Component::Hitbox), _) => self.owners.note_written(key),
            (_, Property::Z | Property::Visible | Property::Opacity) => self.refresh_figure(key),
            _ => {}
        }
        if spec.field.is_none() {
            self.note_change(key);
        }
        if self.records[key].own != switches {
            self.inherit(key);
        }
        Ok(())
    }

    /// Why an object has no value for a property.
    pub(crate) fn lacks(&self, key: ObjectKey) -> Trouble {
        const NO_COMPONENT: Trouble = Trouble::warning("the object lacks the component that this property belongs to");
        if self.record(key).is_some() { NO_COMPONENT } else { Trouble::NO_OBJECT }
    }

    /// Gives a new object its components, and its stored values that are neither fields nor objects.
    pub(super) fn apply_stored(&mut self, key: ObjectKey, stored: &pack::Object) {
        stored.parts.iter().for_each(|part| self.parts.add(key, part.component, &self.game));
        if stored.parts.iter().any(|part| ui::Element::comes_with(part.component)) {
            self.parts.add(key, Component::Ui, &self.game);
        }
        let parts = stored.parts.iter().filter(|part| !part.component.spec().named);
        let values = stored.values.iter().chain(parts.flat_map(|part| &part.values));
        for (property, value) in values.filter(|(it, _)| it.spec().field.is_none() && it.spec().ty != Type::Object) {
            // A validated pack has values only for the components that it has.
            self.set(key, *property, value.datum()).ok();
        }
    }

    /// All that an object has, but its place in the world, which follows from the rest.
    pub(super) fn hash_properties(&self, key: ObjectKey, hasher: &mut StateHasher) {
        /// Those of every object, and those of each component.
        static GROUPS: LazyLock<Vec<(Option<Component>, Vec<Property>)>> = LazyLock::new(|| {
            let owner = |property: &Property| property.spec().component.filter(|_| property.spec().field.is_none());
            let hashed = || Property::ALL.iter().copied().filter(|&it| it != Property::WorldPosition);
            let owners = [None].into_iter().chain(Component::ALL.iter().copied().map(Some));
            owners.map(|it| (it, hashed().filter(|property| owner(property) == it).collect())).collect()
        });
        for (_, properties) in GROUPS.iter().filter(|(owner, _)| owner.is_none_or(|it| self.parts.has(key, it))) {
            properties.iter().for_each(|&property| self.hash_property(key, property, hasher));
        }
    }

    pub(crate) fn hash_property(&self, key: ObjectKey, property: Property, hasher: &mut StateHasher) {
        match self.get(key, property) {
            None => {}
            Some(Datum::Object(index)) => {
                hasher.int(index.map_or(0, |it| self.number(self.owners.keys()[it as usize])))
            }
            Some(value) => hash_plain(value, hasher),
        }
    }
}
