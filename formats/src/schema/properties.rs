//! The table of components and properties.

use super::{ComponentSpec, Deserialize, PropertySpec, Serialize, field, table};
use crate::animation::FASTEST;
use crate::types::{AssetKind, Choices, Color, Datum, Type};

pub static TEXT_ALIGN: Choices = Choices { name: "alignment", options: &["center", "left", "right"] };

const fn component(key: &'static str, label: &'static str) -> ComponentSpec {
    ComponentSpec { key, label, doc: "", named: false }
}

const fn bool(key: &'static str, label: &'static str, default: bool) -> PropertySpec {
    PropertySpec::new(key, label, Type::Bool, Datum::Bool(default))
}

const fn int(key: &'static str, label: &'static str, default: i64) -> PropertySpec {
    PropertySpec::new(key, label, Type::Int, Datum::Int(default))
}

const fn float(key: &'static str, label: &'static str, default: f64) -> PropertySpec {
    PropertySpec::new(key, label, Type::Float, Datum::Float(default))
}

const fn vec2(key: &'static str, label: &'static str, default: [f64; 2]) -> PropertySpec {
    PropertySpec::new(key, label, Type::Vec2, Datum::Vec2(default))
}

const fn text(key: &'static str, label: &'static str) -> PropertySpec {
    PropertySpec::new(key, label, Type::Text, Datum::Text(""))
}

const fn color(key: &'static str, label: &'static str) -> PropertySpec {
    PropertySpec::new(key, label, Type::Color, Datum::Color(Color::WHITE))
}

const fn asset(key: &'static str, label: &'static str, kind: AssetKind) -> PropertySpec {
    PropertySpec::new(key, label, Type::Asset(kind), Datum::Text(""))
}

const fn choice(key: &'static str, label: &'static str, choices: &'static Choices) -> PropertySpec {
    PropertySpec::new(key, label, Type::Choice(choices), Datum::Text(choices.options[0]))
}

table! {
    /// A part that an object may have, stored as a table of its own.
    Component: ComponentSpec {
        /// Draws an image, centered on the object.
        Sprite = component("sprite", "Sprite");
        /// Draws a colored rectangle, centered on the object.
        Box = component("box", "Box");
        /// Draws a line of text at the object.
        Text = component("text", "Text");
        /// Starts an animation with the object, and sets the speed of all its animations.
        Animator = component("animator", "Animator");
        /// Shows the world around the object.
        Camera = component("camera", "Camera");
    }
}

table! {
    /// One value of an object.
    Property: PropertySpec {
        /// What the object is called in the editor and as text.
        Name = text("name", "Name").still();
        /// While this is off, the object and all below it is not drawn, collides with nothing and hears no events.
        Enabled = bool("enabled", "Enabled", true);
        /// At the top level, the object and all below it goes on into the next scene, with its behaviors running.
        KeepOnSceneLoad = bool("keep_on_scene_load", "Keep on scene load", false).still();
        /// The object and all below it follows the real clock, which knows neither pause nor time scale.
        RunsWhilePaused = bool("runs_while_paused", "Runs while paused", false).still();
        /// Where the object is, in pixels from its parent.
        Position = vec2("position", "Position", [0.0; 2]).field(field::POSITION);
        /// Where the object is in the world, whatever its parent.
        WorldPosition = vec2("world_position", "World position", [0.0; 2]).unstored();
        /// How far the object is turned from its parent, in degrees clockwise.
        Rotation = float("rotation", "Rotation", 0.0).field(field::ROTATION);
        /// How much the object and all below it is stretched. A negative number mirrors it.
        Scale = vec2("scale", "Scale", [1.0; 2]).field(field::SCALE);
        /// A higher z is drawn in front. Of two objects with the same, the later in the world is in front.
        Z = int("z", "Z", 0);
        /// The object and all below it is placed on the screen, from its top left corner, in front of the world.
        OnScreen = bool("on_screen", "On screen", false).still();

        /// The image to draw.
        SpriteImage = asset("image", "Image", AssetKind::Image).of(Component::Sprite, "sprite_image");
        /// Multiplies the image's colors and opacity.
        SpriteTint = color("tint", "Tint").of(Component::Sprite, "sprite_tint");
        /// How many frames lie side by side in the image.
        SpriteColumns = int("columns", "Columns", 1).range(1.0, 8192.0).of(Component::Sprite, "sprite_columns");
        /// How many frames lie below each other in the image.
        SpriteRows = int("rows", "Rows", 1).range(1.0, 8192.0).of(Component::Sprite, "sprite_rows");
        /// The frame to draw, counted from 0 at the top left, row by row. After the last comes the first again.
        SpriteFrame = int("frame", "Frame", 0).of(Component::Sprite, "sprite_frame");

        /// The width and height in pixels.
        BoxSize = vec2("size", "Size", [32.0; 2]).of(Component::Box, "box_size");
        /// The color that fills the box.
        BoxColor = color("color", "Color").of(Component::Box, "box_color");

        /// What it says.
        Text = text("text", "Text").of(Component::Text, "text");
        /// The height of a line in pixels.
        TextSize = float("size", "Size", 24.0).range(1.0, 1000.0).of(Component::Text, "text_size");
        /// The color of the letters.
        TextColor = color("color", "Color").of(Component::Text, "text_color");
        /// Which part of the line lies at the object.
        TextAlign = choice("align", "Align", &TEXT_ALIGN).of(Component::Text, "text_align");

        /// The animation that begins when the object starts.
        AnimatorAutoplay =
            asset("autoplay", "Autoplay", AssetKind::Animation).of(Component::Animator, "animator_autoplay").still();
        /// Multiplies the speed of the object's animations. A negative number plays them backwards.
        AnimatorSpeed = float("speed", "Speed", 1.0).range(-FASTEST, FASTEST).of(Component::Animator, "animator_speed");

        /// How much the camera enlarges the world.
        CameraZoom = float("zoom", "Zoom", 1.0).range(0.001, 1000.0).of(Component::Camera, "camera_zoom");
        /// Of several cameras, the one with the highest priority is used; of equal ones, the first in the world.
        CameraPriority = int("priority", "Priority", 0).of(Component::Camera, "camera_priority");
    }
}
