//! Where the world keeps each property of the schema. Files, graphs, animations and the editor all come through here.
//!
//! In a run, a [`Datum::Object`] holds the object's [`World::index`].

use std::sync::LazyLock;

use glam::DVec2;
use spindle_formats::drawing::{Blend, ShapeKind, SpriteKind};
use spindle_formats::schema::{Component, FIELDS, Property};
use spindle_formats::{AssetKind, Color, Datum, Type, Word, pack};
use spindle_vm::{StateHasher, Trouble};

use super::looks::{ColoredBox, Shape, Sprite};
use super::{Components, ObjectKey, Pose, World};
use crate::animation::Animator;
use crate::camera::Camera;
use crate::game::Game;
use crate::overlaps::Hitbox;
use crate::physics::{Body, Colliders, Joints};
use crate::text::Text;
use crate::tiles::Tiles;
use crate::ui;
use crate::visuals::Emitter;

/// Declares the components, and which of their fields is which property. Defaults come from the schema.
macro_rules! parts {
    ($($component:ident => $store:ident: $part:ty { $($property:ident => $field:ident,)* })+) => {
        #[derive(Clone, Debug, Default)]
        pub(crate) struct Parts {
            $(pub $store: Components<$part>,)+
        }

        impl Parts {
            pub(crate) fn is_physical(&self, key: ObjectKey) -> bool {
                self.colliders.get(key).is_some() || self.bodies.get(key).is_some()
                    || self.tiles.get(key).is_some_and(|tiles| tiles.map.can_block)
            }

            /// Gives an object a component with the schema's defaults.
            fn add(&mut self, key: ObjectKey, component: Component, game: &Game) {
                match component {
                    $(Component::$component => {
                        let _part = self.$store.entry(key);
                        $(
                            let spec = Property::$property.spec();
                            Held::set(&mut _part.$field, game, &spec.ty, spec.default);
                        )*
                    })+
                }
            }

            fn has(&self, key: ObjectKey, component: Component) -> bool {
                match component {
                    $(Component::$component => self.$store.get(key).is_some(),)+
                }
            }

            pub(super) fn bytes(&self) -> usize {
                0 $(+ self.$store.bytes())+
            }

            pub(super) fn remove(&mut self, key: ObjectKey) {
                $(self.$store.remove(key);)+
            }

            fn get(&self, key: ObjectKey, property: Property) -> Option<&dyn Held> {
                match property {
                    $($(Property::$property => Some(&self.$store.get(key)?.$field),)*)+
                    _ => None,
                }
            }

            fn get_mut(&mut self, key: ObjectKey, property: Property) -> Option<&mut dyn Held> {
                match property {
                    $($(Property::$property => Some(&mut self.$store.get_mut(key)?.$field),)*)+
                    _ => None,
                }
            }
        }
    };
}

parts! {
    Sprite => sprites: Sprite {
        SpriteKind => kind,
        SpriteImage => image,
        SpriteTint => tint,
        SpriteColumns => columns,
        SpriteRows => rows,
        SpriteFrame => frame,
        SpriteSize => size,
        SpritePivot => pivot,
        SpriteFlipX => flip_x,
        SpriteFlipY => flip_y,
        SpriteParallax => parallax,
        SpriteBlend => blend,
        SpriteRegionCorner => region_corner,
        SpriteRegionSize => region_size,
        SpriteSpacing => spacing,
        SpriteBorderTopLeft => border_top_left,
        SpriteBorderBottomRight => border_bottom_right,
        SpriteScroll => scroll,
        SpriteEndlessX => endless_x,
        SpriteEndlessY => endless_y,
        SpriteOutlineWidth => outline_width,
        SpriteOutlineColor => outline_color,
    }
    Box => boxes: ColoredBox {
        BoxSize => size,
        BoxColor => color,
    }
    Shape => shapes: Shape {
        ShapeKind => kind,
        ShapeSize => size,
        ShapeCornerRadius => corner_radius,
        ShapePoints => points,
        ShapeWidth => width,
        ShapeColor => color,
        ShapeOutlineWidth => outline_width,
        ShapeOutlineColor => outline_color,
        ShapeBlend => blend,
    }
    Particles => emitters: Emitter {
        ParticlesEmitting => emitting,
        ParticlesRate => rate,
        ParticlesBurst => burst,
        ParticlesPrewarm => prewarm,
        ParticlesLifetime => lifetime,
        ParticlesLifetimeVariation => lifetime_variation,
        ParticlesArea => area,
        ParticlesDirection => direction,
        ParticlesSpread => spread,
        ParticlesSpeed => speed,
        ParticlesSpeedVariation => speed_variation,
        ParticlesGravity => gravity,
        ParticlesDamping => damping,
        ParticlesSpin => spin,
        ParticlesAlign => align,
        ParticlesLocal => local,
        ParticlesImage => image,
        ParticlesColumns => columns,
        ParticlesRows => rows,
        ParticlesRound => round,
        ParticlesSize => size,
        ParticlesSizeVariation => size_variation,
        ParticlesEndScale => end_scale,
        ParticlesColor => color,
        ParticlesEndColor => end_color,
        ParticlesFadeIn => fade_in,
        ParticlesFadeOut => fade_out,
        ParticlesBlend => blend,
    }
    Text => texts: Text {
        Text => text,
        TextSize => size,
        TextColor => color,
        TextAlign => align,
        TextFont => font,
        TextVerticalAlign => vertical_align,
        TextWidth => width,
        TextLineSpacing => line_spacing,
        TextVisibleCharacters => visible_characters,
        TextOutlineWidth => outline_width,
        TextOutlineColor => outline_color,
    }
    Ui => elements: ui::Element {
        UiAnchor => anchor,
        UiMargin => margin,
        UiOffset => offset,
        UiSize => size,
        UiFillX => fill_x,
        UiFillY => fill_y,
        UiMenu => menu,
        UiDisabled => disabled,
        UiActualSize => actual_size,
    }
    Layout => layouts: ui::Layout {
        LayoutDirection => direction,
        LayoutGap => gap,
        LayoutPadding => padding,
        LayoutAlign => align,
        LayoutJustify => justify,
    }
    Panel => panels: ui::Panel {
        PanelColor => color,
    }
    Label => labels: ui::Label {
        LabelText => text,
        LabelSize => size,
        LabelColor => color,
        LabelAlign => align,
        LabelVisibleCharacters => visible_characters,
    }
    Button => buttons: ui::Button {
        ButtonText => text,
        ButtonColor => color,
        ButtonAction => action,
    }
    Bar => bars: ui::Bar {
        BarValue => value,
        BarMax => max,
        BarColor => color,
    }
    Slider => sliders: ui::Slider {
        SliderValue => value,
        SliderMin => min,
        SliderMax => max,
        SliderStep => step,
    }
    Toggle => toggles: ui::Toggle {
        ToggleText => text,
        ToggleOn => on,
    }
    TextField => text_fields: ui::TextField {
        FieldText => text,
        FieldPlaceholder => placeholder,
        FieldMaxLength => max_length,
    }
    Tiles => tiles: Tiles {
        TilesMap => map,
        TilesTint => tint,
        TilesBlend => blend,
        TilesParallax => parallax,
        TilesSolid => solid,
        TilesFriction => friction,
        TilesBounce => bounce,
        TilesLayer => physics_layer,
    }
    Animator => animators: Animator {
        AnimatorAutoplay => autoplay,
        AnimatorSpeed => speed,
    }
    Camera => cameras: Camera {
        CameraZoom => zoom,
        CameraPriority => priority,
        CameraOffset => offset,
        CameraSmoothing => smoothing,
        CameraDeadZone => dead_zone,
        CameraBoundsCorner => bounds_corner,
        CameraBoundsSize => bounds_size,
    }
    Body => bodies: Body {
        BodyKind => kind,
        Mass => mass,
        GravityScale => gravity_scale,
        Damping => damping,
        SpinDamping => spin_damping,
        LockRotation => lock_rotation,
        Continuous => continuous,
        MaxSlope => max_slope,
        StepHeight => step_height,
    }
    Collider => colliders: Colliders {}
    Joint => joints: Joints {}
    Hitbox => hitboxes: Hitbox {
        HitboxShape => shape,
        HitboxSize => size,
        HitboxRadius => radius,
        HitboxOffset => offset,
        HitboxEnabled => enabled,
        HitboxSwept => swept,
    }
}

/// A field that holds a property of the type `ty`. A value of another type leaves it as it is.
pub(crate) trait Held {
    fn get<'a>(&'a self, game: &'a Game, ty: &Type) -> Datum<'a>;
    fn set(&mut self, game: &Game, ty: &Type, value: Datum);
}

macro_rules! held {
    ($($field:ty => $variant:ident),+) => {$(
        impl Held for $field {
            fn get(&self, _: &Game, _: &Type) -> Datum<'_> {
                Datum::$variant((*self).into())
            }

            fn set(&mut self, _: &Game, _: &Type, value: Datum) {
                if let Datum::$variant(value) = value {
                    *self = value.into();
                }
            }
        }
    )+};
}

held!(bool => Bool, i64 => Int, f64 => Float, DVec2 => Vec2, Color => Color);

macro_rules! held_as_word {
    ($($field:ty),+) => {$(
        impl Held for $field {
            fn get(&self, _: &Game, _: &Type) -> Datum<'_> {
                Datum::Text(self.word())
            }

            fn set(&mut self, _: &Game, _: &Type, value: Datum) {
                if let Datum::Text(word) = value {
                    *self = Self::named(word).unwrap_or(*self);
                }
            }
        }
    )+};
}

held_as_word!(Blend, ShapeKind, SpriteKind);

impl Held for String {
    fn get(&self, _: &Game, _: &Type) -> Datum<'_> {
        Datum::Text(self)
    }

    fn set(&mut self, _: &Game, _: &Type, value: Datum) {
        if let Datum::Text(text) = value {
            text.clone_into(self);
        }
    }
}

/// An asset by its index among the pack's of its kind. An id that names nothing is none.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct AssetIndex(pub Option<u32>);

impl Held for AssetIndex {
    fn get<'a>(&'a self, game: &'a Game, ty: &Type) -> Datum<'a> {
        Datum::Text(if let (&Type::Asset(kind), Some(index)) = (ty, self.0) { game.pack().id(kind, index) } else { "" })
    }

    fn set(&mut self, game: &Game, ty: &Type, value: Datum) {
        if let (&Type::Asset(kind), Datum::Text(id)) = (ty, value) {
            self.0 = game.find(kind, id);
        }
    }
}

/// One of the words of a choice.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Chosen(pub &'static str);

impl Held for Chosen {
    fn get(&self, _: &Game, _: &Type) -> Datum<'_> {
        Datum::Text(self.0)
    }

    fn set(&mut self, _: &Game, ty: &Type, value: Datum) {
        if let (Type::Choice(choices), Datum::Text(word)) = (ty, value) {
            self.0 = choices.options.iter().find(|&&option| option == word).unwrap_or(&self.0);
        }
    }
}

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
                Datum::Text(record.own.layer.map_or("", |it| self.game.pack().id(AssetKind::Layer, it.get())))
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
            (Property::Name, Datum::Text(name)) => name.clone_into(self.names.entry(key)),
            (Property::Enabled, Datum::Bool(on)) => record.own.enabled = on,
            (Property::KeepOnSceneLoad, Datum::Bool(on)) => record.keep_on_scene_load = on,
            (Property::RunsWhilePaused, Datum::Bool(on)) => record.own.runs_while_paused = on,
            (Property::OnScreen, Datum::Bool(on)) => record.own.on_screen = on,
            (Property::WorldPosition, Datum::Vec2(position)) => self.set_world_position(key, position.into()),
            (Property::Layer, Datum::Text(id)) => {
                record.own.layer = self.game.find(AssetKind::Layer, id).and_then(nonmax::NonMaxU32::new)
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
            (_, Property::Z | Property::Visible | Property::Opacity) => self.refresh_figure(key),
            _ => {}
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
