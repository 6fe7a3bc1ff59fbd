//! The components that an object can have, and which of their fields holds which property.

use spindle_formats::schema::{Component, Property};

use super::looks::{ColoredBox, Shape, Sprite};
use super::{Components, Held, ObjectKey};
use crate::animation::Animator;
use crate::camera::Camera;
use crate::game::Game;
use crate::overlaps::Hitbox;
use crate::physics::{Body, Colliders, Joints};
use crate::text::Text;
use crate::tiles::Tiles;
use crate::ui;
use crate::visuals::Emitter;

/// Defaults come from the schema.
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
            pub(super) fn add(&mut self, key: ObjectKey, component: Component, game: &Game) {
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

            pub(super) fn has(&self, key: ObjectKey, component: Component) -> bool {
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

            pub(super) fn get(&self, key: ObjectKey, property: Property) -> Option<&dyn Held> {
                match property {
                    $($(Property::$property => Some(&self.$store.get(key)?.$field),)*)+
                    _ => None,
                }
            }

            pub(super) fn get_mut(&mut self, key: ObjectKey, property: Property) -> Option<&mut dyn Held> {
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
