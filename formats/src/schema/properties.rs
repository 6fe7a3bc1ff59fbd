//! The table of components and properties.

use super::{ComponentSpec, Deserialize, PropertySpec, Serialize, field, table};
use crate::Word;
use crate::animation::FASTEST;
use crate::drawing::{Blend, LONGEST_PARTICLE_LIFE, MOST_PARTICLES, ShapeKind, SpriteKind, WIDEST_OUTLINE, ZOOMS};
use crate::physics::{LARGEST, SMALLEST};
use crate::types::{AssetKind, Choices, Color, Constant, Datum, Type};

pub static TEXT_ALIGN: Choices = Choices { name: "alignment", options: &["center", "left", "right"] };
pub static TRANSITION: Choices =
    Choices { name: "transition", options: &["none", "fade", "wipe_left", "wipe_right", "wipe_up", "wipe_down"] };
/// Of the player's volumes. After the first, they are in the order of the buses.
pub static CHANNEL: Choices = Choices { name: "channel", options: &["all", "effects", "music"] };
static VERTICAL_ALIGN: Choices = Choices { name: "vertical alignment", options: &["center", "top", "bottom"] };
#[rustfmt::skip]
static ANCHOR: Choices = Choices {
    name: "anchor",
    options: &["none", "top_left", "top", "top_right", "left", "center", "right", "bottom_left", "bottom", "bottom_right"],
};
static DIRECTION: Choices = Choices { name: "direction", options: &["column", "row"] };
static ACROSS: Choices = Choices { name: "alignment across", options: &["stretch", "start", "center", "end"] };
static ALONG: Choices = Choices { name: "alignment along", options: &["start", "center", "end", "spread"] };
/// How many characters a player can type into a text field.
pub const LONGEST_FIELD: usize = 1000;
static BODY_KIND: Choices = Choices { name: "kind of body", options: &["dynamic", "kinematic", "fixed", "character"] };
static SHAPE: Choices = Choices { name: "shape", options: &["box", "circle", "capsule", "polygon"] };
static HITBOX_SHAPE: Choices = Choices { name: "shape of hitbox", options: &["box", "circle"] };
static JOINT_KIND: Choices = Choices { name: "kind of joint", options: &["pin", "slider", "spring"] };
static TRIANGLE: [Constant; 3] =
    [Constant::Vec2([-16.0, 16.0]), Constant::Vec2([16.0, 16.0]), Constant::Vec2([0.0, -16.0])];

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

const fn fraction(key: &'static str, label: &'static str, default: f64) -> PropertySpec {
    float(key, label, default).range(0.0, 1.0)
}

const fn vec2(key: &'static str, label: &'static str, default: [f64; 2]) -> PropertySpec {
    PropertySpec::new(key, label, Type::Vec2, Datum::Vec2(default))
}

const fn text(key: &'static str, label: &'static str) -> PropertySpec {
    PropertySpec::new(key, label, Type::Text, Datum::Text(""))
}

const fn names(key: &'static str, label: &'static str) -> PropertySpec {
    PropertySpec::new(key, label, Type::Text, Datum::List(&[]))
}

const fn color(key: &'static str, label: &'static str) -> PropertySpec {
    colored(key, label, Color::WHITE)
}

const fn colored(key: &'static str, label: &'static str, default: Color) -> PropertySpec {
    PropertySpec::new(key, label, Type::Color, Datum::Color(default))
}

const fn asset(key: &'static str, label: &'static str, kind: AssetKind) -> PropertySpec {
    PropertySpec::new(key, label, Type::Asset(kind), Datum::Text(""))
}

const fn choice(key: &'static str, label: &'static str, choices: &'static Choices) -> PropertySpec {
    PropertySpec::new(key, label, Type::Choice(choices), Datum::Text(choices.options[0]))
}

table! {
    /// A part that an object may have, stored as a table of its own.
    Component: ComponentSpec, finished by std::convert::identity {
        /// Draws an image at the object: as it is, stretched with its corners kept, or repeated.
        Sprite = component("sprite", "Sprite");
        /// Draws a colored rectangle, centered on the object.
        Box = component("box", "Box");
        /// Draws a rectangle, an ellipse, a polygon or a line, with smooth edges and an outline.
        Shape = component("shape", "Shape");
        /// Emits small things that fly, change and fade. They are only seen, and meet nothing.
        Particles = component("particles", "Particles");
        /// Draws a text at the object.
        Text = component("text", "Text");
        /// Gives the object a rectangle in the UI, and a place for it. A layout, a panel and each widget come with this.
        Ui = component("ui", "UI");
        /// Puts the objects below this one in a column or a row.
        Layout = component("layout", "Layout");
        /// A background for other parts of the UI. Clicks do not pass through it.
        Panel = component("panel", "Panel");
        /// A text in the UI's theme, whose lines are broken where there is no more room.
        Label = component("label", "Label");
        /// A button. Its object and those above it hear `on_button`.
        Button = component("button", "Button");
        /// Shows how full something is.
        Bar = component("bar", "Bar");
        /// Lets the player choose a number. Its object and those above it hear `on_slider`.
        Slider = component("slider", "Slider");
        /// A switch with a text. Its object and those above it hear `on_toggle`.
        Toggle = component("toggle", "Toggle");
        /// A line for the player to type into. Its object and those above it hear `on_text_field`.
        TextField = component("text_field", "Text field");
        /// Draws a tile map from the object on, and blocks with its solid tiles.
        Tiles = component("tiles", "Tiles");
        /// Starts an animation with the object, and sets the speed of all its animations.
        Animator = component("animator", "Animator");
        /// Shows the world around the object, or around one that it follows.
        Camera = component("camera", "Camera");
        /// Lets physics move the object, with its colliders and those below it that have no body of their own.
        Body = component("body", "Body");
        /// A shape that blocks others, or senses them. With no body on or above the object, it is fixed.
        Collider = ComponentSpec { named: true, ..component("colliders", "Collider") };
        /// Ties the object's body to another object, or to the world.
        Joint = ComponentSpec { named: true, ..component("joints", "Joint") };
        /// A shape that tells what overlaps it. It needs no body and blocks nothing, and thousands cost little.
        Hitbox = component("hitbox", "Hitbox");
    }
}

table! {
    /// One value of an object.
    Property: PropertySpec, finished by PropertySpec::with_list_type {
        /// What the object is called in the editor and as text.
        Name = text("name", "Name").still();
        /// While this is off, the object and all below it is not drawn, collides with nothing and hears no events.
        Enabled = bool("enabled", "Enabled", true);
        /// At the top level, the object and all below it goes on into the next scene, with its behaviors running.
        KeepOnSceneLoad = bool("keep_on_scene_load", "Keep on scene load", false).still();
        /// The object and all below it follows the real clock, which knows neither pause nor time scale.
        RunsWhilePaused = bool("runs_while_paused", "Runs while paused", false).still();
        /// While it is kept and not on the screen, it is put at the entrance of a scene that is loaded.
        UsesEntrances = bool("uses_entrances", "Uses entrances", true).fixed();
        /// When its scene is built again, it has the place, `enabled` and variables that it was left with, or is not
        /// there if it was destroyed.
        Remember = bool("remember", "Remember", false).fixed();
        /// Where the object is, in pixels from its parent.
        Position = vec2("position", "Position", [0.0; 2]).field(field::POSITION);
        /// Where the object is in the world, whatever its parent.
        WorldPosition = vec2("world_position", "World position", [0.0; 2]).unstored();
        /// How far the object is turned from its parent, in degrees clockwise.
        Rotation = float("rotation", "Rotation", 0.0).field(field::ROTATION);
        /// How much the object and all below it is stretched. A negative number mirrors it.
        Scale = vec2("scale", "Scale", [1.0; 2]).field(field::SCALE);
        /// The one of the project's drawing layers that it is on. Without one it is on its parent's, or on `default`.
        Layer = asset("layer", "Drawing layer", AssetKind::Layer).still();
        /// Within a layer, a higher z is drawn in front. Of two objects with the same, the later in the world is in front.
        Z = int("z", "Z", 0).range(-1e9, 1e9);
        /// The object and all below it is placed on the screen, from its top left corner, in front of the world.
        OnScreen = bool("on_screen", "On screen", false).still();
        /// While this is off, the object and all below it is not drawn, but goes on working.
        Visible = bool("visible", "Visible", true);
        /// How much of the object and all below it is seen, from 0 to 1.
        Opacity = fraction("opacity", "Opacity", 1.0);
        /// On a layer with y sorting, each child is sorted by its own y. Else it is sorted with this object.
        SortChildren = bool("sort_children", "Sort children", false).still();

        /// To cover its size, a plain sprite is stretched, a nine-slice one keeps its borders, and a tiled one repeats.
        SpriteKind = choice("kind", "Kind", SpriteKind::CHOICES).of(Component::Sprite, "sprite_kind").still();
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
        /// The width and height that it is drawn at. For a 0 it takes its frame's.
        SpriteSize = vec2("size", "Size", [0.0; 2]).range(0.0, LARGEST).of(Component::Sprite, "sprite_size");
        /// The point that lies at the object, and that it turns and flips around: (0, 0) is top left, (1, 1) bottom right.
        SpritePivot = vec2("pivot", "Pivot", [0.5; 2]).of(Component::Sprite, "sprite_pivot");
        /// Mirrors it from left to right. Its colliders and children stay as they are.
        SpriteFlipX = bool("flip_x", "Flip x", false).of(Component::Sprite, "sprite_flip_x");
        /// Mirrors it from top to bottom.
        SpriteFlipY = bool("flip_y", "Flip y", false).of(Component::Sprite, "sprite_flip_y");
        /// How it mixes with what is behind it: `add` and `screen` brighten, and `multiply` darkens.
        SpriteBlend = choice("blend", "Blend", Blend::CHOICES).of(Component::Sprite, "sprite_blend").still();
        /// Multiplies the parallax of its drawing layer. It moves only the picture.
        SpriteParallax = vec2("parallax", "Parallax", [1.0; 2]).of(Component::Sprite, "sprite_parallax");
        /// The top left corner of the part of the image that holds its frames.
        SpriteRegionCorner =
            vec2("region_corner", "Region corner", [0.0; 2]).range(0.0, 8192.0).of(Component::Sprite, "sprite_region_corner");
        /// The size of that part. For a 0 it reaches to the image's edge.
        SpriteRegionSize =
            vec2("region_size", "Region size", [0.0; 2]).range(0.0, 8192.0).of(Component::Sprite, "sprite_region_size");
        /// How many pixels lie between two frames.
        SpriteSpacing = int("spacing", "Spacing", 0).range(0.0, 8192.0).inside(Component::Sprite);
        /// How many pixels at the left and at the top are not stretched.
        SpriteBorderTopLeft = vec2("border_top_left", "Border top left", [8.0; 2]).range(0.0, 8192.0)
            .inside(Component::Sprite).only(&["nine_slice"]);
        /// How many pixels at the right and at the bottom are not stretched.
        SpriteBorderBottomRight = vec2("border_bottom_right", "Border bottom right", [8.0; 2]).range(0.0, 8192.0)
            .inside(Component::Sprite).only(&["nine_slice"]);
        /// How far the pattern is moved within the sprite, in pixels.
        SpriteScroll = vec2("scroll", "Scroll", [0.0; 2]).of(Component::Sprite, "sprite_scroll").only(&["tiled"]);
        /// The pattern goes on to the left and right, as far as any camera sees.
        SpriteEndlessX = bool("endless_x", "Endless x", false).inside(Component::Sprite).only(&["tiled"]);
        /// The pattern goes on up and down, as far as any camera sees.
        SpriteEndlessY = bool("endless_y", "Endless y", false).inside(Component::Sprite).only(&["tiled"]);
        /// How wide a line around what the image shows is, in the image's pixels.
        SpriteOutlineWidth = float("outline_width", "Outline width", 0.0).range(0.0, WIDEST_OUTLINE)
            .of(Component::Sprite, "sprite_outline_width").only(&["plain"]);
        /// The color of that line.
        SpriteOutlineColor =
            color("outline_color", "Outline color").of(Component::Sprite, "sprite_outline_color").only(&["plain"]);

        /// The width and height in pixels.
        BoxSize = vec2("size", "Size", [32.0; 2]).of(Component::Box, "box_size");
        /// The color that fills the box.
        BoxColor = color("color", "Color").of(Component::Box, "box_color");

        /// A rectangle and an ellipse are centered on the object. A polygon and a line go through their points.
        ShapeKind = choice("kind", "Kind", ShapeKind::CHOICES).of(Component::Shape, "shape_kind").still();
        /// The width and height in pixels.
        ShapeSize = vec2("size", "Size", [32.0; 2]).range(0.0, LARGEST)
            .of(Component::Shape, "shape_size").only(&["rectangle", "ellipse"]);
        /// How round the corners are, in pixels.
        ShapeCornerRadius = float("corner_radius", "Corner radius", 0.0).range(0.0, LARGEST)
            .of(Component::Shape, "shape_corner_radius").only(&["rectangle"]);
        /// The points in their order, from the object. `set_shape_points` changes them.
        ShapePoints = PropertySpec::new("points", "Points", Type::Vec2, Datum::List(&TRIANGLE))
            .inside(Component::Shape).only(&["polygon", "line"]);
        /// How wide the line is, in pixels.
        ShapeWidth = float("width", "Width", 2.0).range(0.0, LARGEST).of(Component::Shape, "shape_width").only(&["line"]);
        /// The color that fills it.
        ShapeColor = color("color", "Color").of(Component::Shape, "shape_color");
        /// How wide a line along its edge is, in pixels.
        ShapeOutlineWidth =
            float("outline_width", "Outline width", 0.0).range(0.0, LARGEST).of(Component::Shape, "shape_outline_width");
        /// The color of that line.
        ShapeOutlineColor =
            colored("outline_color", "Outline color", Color::BLACK).of(Component::Shape, "shape_outline_color");
        /// How it mixes with what is behind it: `add` and `screen` brighten, and `multiply` darkens.
        ShapeBlend = choice("blend", "Blend", Blend::CHOICES).of(Component::Shape, "shape_blend").still();

        /// While this is off, no particles are born at the rate. Those that there are live on.
        ParticlesEmitting = bool("emitting", "Emitting", true).of(Component::Particles, "particles_emitting");
        /// How many are born in a second.
        ParticlesRate = float("rate", "Rate", 20.0).range(0.0, 100_000.0).of(Component::Particles, "particles_rate");
        /// How many are born at once when the object starts.
        ParticlesBurst = int("burst", "Burst", 0).range(0.0, MOST_PARTICLES as f64).inside(Component::Particles);
        /// It starts as if it had been emitting for a while.
        ParticlesPrewarm = bool("prewarm", "Prewarm", false).inside(Component::Particles);
        /// How many seconds each lives.
        ParticlesLifetime =
            float("lifetime", "Lifetime", 1.0).range(0.0, LONGEST_PARTICLE_LIFE).of(Component::Particles, "particles_lifetime");
        /// Up to how much of that each lacks, from 0 to 1.
        ParticlesLifetimeVariation =
            fraction("lifetime_variation", "Lifetime variation", 0.0).inside(Component::Particles);
        /// The size of the rectangle around the object that they are born in.
        ParticlesArea = vec2("area", "Area", [0.0; 2]).range(0.0, LARGEST).of(Component::Particles, "particles_area");
        /// Where they set out to, in degrees clockwise from the right of the object.
        ParticlesDirection = float("direction", "Direction", -90.0).of(Component::Particles, "particles_direction");
        /// How wide the fan around that direction is, in degrees.
        ParticlesSpread =
            float("spread", "Spread", 360.0).range(0.0, 360.0).of(Component::Particles, "particles_spread");
        /// How fast they set out, in pixels a second.
        ParticlesSpeed = float("speed", "Speed", 100.0).of(Component::Particles, "particles_speed");
        /// Up to how much of that each lacks, from 0 to 1.
        ParticlesSpeedVariation = fraction("speed_variation", "Speed variation", 0.5).inside(Component::Particles);
        /// What pulls at them, in pixels a second squared.
        ParticlesGravity = vec2("gravity", "Gravity", [0.0; 2]).of(Component::Particles, "particles_gravity");
        /// How quickly they slow down.
        ParticlesDamping = float("damping", "Damping", 0.0).range(0.0, 1000.0).inside(Component::Particles);
        /// Up to how fast each turns, one way or the other, in degrees a second.
        ParticlesSpin = float("spin", "Spin", 0.0).inside(Component::Particles);
        /// Each points its right side where it is going.
        ParticlesAlign = bool("align", "Align", false).inside(Component::Particles);
        /// They move and turn with the object, and are not left behind in the world.
        ParticlesLocal = bool("local", "Local", false).inside(Component::Particles);
        /// What each shows. Without one it is a dot.
        ParticlesImage = asset("image", "Image", AssetKind::Image).of(Component::Particles, "particles_image");
        /// How many frames lie side by side in the image. A particle goes through all frames in its life.
        ParticlesColumns = int("columns", "Columns", 1).range(1.0, 8192.0).inside(Component::Particles);
        /// How many frames lie below each other in the image.
        ParticlesRows = int("rows", "Rows", 1).range(1.0, 8192.0).inside(Component::Particles);
        /// Whether a dot is round. Else it is a square.
        ParticlesRound = bool("round", "Round", true).inside(Component::Particles);
        /// How wide each is, in pixels. For a 0 it is as wide as its frame, and a dot 8.
        ParticlesSize = float("size", "Size", 0.0).range(0.0, LARGEST).of(Component::Particles, "particles_size");
        /// Up to how much of that each lacks, from 0 to 1.
        ParticlesSizeVariation = fraction("size_variation", "Size variation", 0.0).inside(Component::Particles);
        /// How many times its size each has at the end of its life.
        ParticlesEndScale = float("end_scale", "End scale", 1.0).range(0.0, 1000.0).inside(Component::Particles);
        /// The color that each is born with. It multiplies the image.
        ParticlesColor = color("color", "Color").of(Component::Particles, "particles_color");
        /// The color that each turns to over its life, as far as this is opaque.
        ParticlesEndColor =
            colored("end_color", "End color", Color::CLEAR).of(Component::Particles, "particles_end_color");
        /// Over how much of its life each appears, from 0 to 1.
        ParticlesFadeIn = fraction("fade_in", "Fade in", 0.0).inside(Component::Particles);
        /// Over how much of its life each disappears, from 0 to 1.
        ParticlesFadeOut = fraction("fade_out", "Fade out", 0.5).inside(Component::Particles);
        /// How they mix with what is behind them: `add` makes them glow.
        ParticlesBlend = choice("blend", "Blend", Blend::CHOICES).inside(Component::Particles);

        /// What it says.
        Text = text("text", "Text").of(Component::Text, "text");
        /// The font. Without one, it is the project's.
        TextFont = asset("font", "Font", AssetKind::Font).of(Component::Text, "text_font");
        /// The size of the font in pixels.
        TextSize = float("size", "Size", 24.0).range(1.0, 1000.0).of(Component::Text, "text_size");
        /// The color of the letters.
        TextColor = color("color", "Color").of(Component::Text, "text_color");
        /// Which part of each line lies at the object.
        TextAlign = choice("align", "Align", &TEXT_ALIGN).of(Component::Text, "text_align");
        /// Which part of the lines together lies at the object.
        TextVerticalAlign =
            choice("vertical_align", "Vertical align", &VERTICAL_ALIGN).of(Component::Text, "text_vertical_align");
        /// Lines are broken so that none is wider than this. At 0 they end only at line breaks.
        TextWidth = float("width", "Width", 0.0).range(0.0, LARGEST).of(Component::Text, "text_width");
        /// Multiplies the font's distance between lines.
        TextLineSpacing =
            float("line_spacing", "Line spacing", 1.0).range(0.0, 100.0).of(Component::Text, "text_line_spacing");
        /// How many characters are drawn, each where it is in the whole text. -1 draws all.
        TextVisibleCharacters =
            int("visible_characters", "Visible characters", -1).of(Component::Text, "text_visible_characters");
        /// The width of a line around the letters, in pixels. It is half their size at most.
        TextOutlineWidth =
            float("outline_width", "Outline width", 0.0).range(0.0, 500.0).of(Component::Text, "text_outline_width");
        /// The color of the line around the letters.
        TextOutlineColor =
            colored("outline_color", "Outline color", Color([0, 0, 0, 255])).of(Component::Text, "text_outline_color");

        /// Where it lies in the element above it, or else on the screen. With `none`, a layout or its position decides.
        UiAnchor = choice("anchor", "Anchor", &ANCHOR).of(Component::Ui, "ui_anchor");
        /// The room that is kept clear on each side of it, in pixels.
        UiMargin = float("margin", "Margin", 0.0).range(0.0, LARGEST).of(Component::Ui, "ui_margin");
        /// Moves it from where its anchor or a layout puts it.
        UiOffset = vec2("offset", "Offset", [0.0; 2]).range(-LARGEST, LARGEST).of(Component::Ui, "ui_offset");
        /// The width and height in pixels. Where one is 0, it fits what is in it.
        UiSize = vec2("size", "Size", [0.0; 2]).range(0.0, LARGEST).of(Component::Ui, "ui_size");
        /// Makes it as wide as there is room for.
        UiFillX = bool("fill_x", "Fill x", false).of(Component::Ui, "ui_fill_x");
        /// Makes it as high as there is room for.
        UiFillY = bool("fill_y", "Fill y", false).of(Component::Ui, "ui_fill_y");
        /// While this is shown, keys and gamepads work the widgets in it. Of several menus only the one in front works.
        UiMenu = bool("menu", "Menu", false).of(Component::Ui, "ui_menu");
        /// Dims the widgets on and below the object, and keeps the player from working them.
        UiDisabled = bool("disabled", "Disabled", false).of(Component::Ui, "ui_disabled");
        /// The size that it has been given at the end of the last tick.
        UiActualSize = vec2("actual_size", "Actual size", [0.0; 2]).of(Component::Ui, "ui_actual_size").unstored().still();

        /// Whether the objects lie below each other or side by side.
        LayoutDirection = choice("direction", "Direction", &DIRECTION).of(Component::Layout, "layout_direction");
        /// The room between two of them, in pixels. -1 takes the theme's.
        LayoutGap = float("gap", "Gap", -1.0).range(-1.0, LARGEST).of(Component::Layout, "layout_gap");
        /// The room around them, in pixels. -1 takes the theme's on a panel or a button, and none elsewhere.
        LayoutPadding = float("padding", "Padding", -1.0).range(-1.0, LARGEST).of(Component::Layout, "layout_padding");
        /// Where each lies across the column or the row.
        LayoutAlign = choice("align", "Align", &ACROSS).of(Component::Layout, "layout_align");
        /// Where they lie along it, if they leave room.
        LayoutJustify = choice("justify", "Justify", &ALONG).of(Component::Layout, "layout_justify");

        /// Its color. `#00000000` takes the theme's.
        PanelColor = colored("color", "Color", Color::CLEAR).of(Component::Panel, "panel_color");

        /// What it says.
        LabelText = text("text", "Text").of(Component::Label, "label_text");
        /// The size of the font in pixels. 0 takes the theme's.
        LabelSize = float("size", "Size", 0.0).range(0.0, 1000.0).of(Component::Label, "label_size");
        /// The color of the letters. `#00000000` takes the theme's.
        LabelColor = colored("color", "Color", Color::CLEAR).of(Component::Label, "label_color");
        /// Where its lines lie in its rectangle.
        LabelAlign = choice("align", "Align", &TEXT_ALIGN).of(Component::Label, "label_align");
        /// How many of its characters are drawn, for a typewriter. All are if it is negative.
        LabelVisibleCharacters =
            int("visible_characters", "Visible characters", -1).of(Component::Label, "label_visible_characters");

        /// What it says.
        ButtonText = text("text", "Text").of(Component::Button, "button_text");
        /// Its color. `#00000000` takes the theme's.
        ButtonColor = colored("color", "Color", Color::CLEAR).of(Component::Button, "button_color");
        /// An action that is down while the button is, for playing by touch.
        ButtonAction = asset("action", "Action", AssetKind::Action).of(Component::Button, "button_action").still();

        /// How full it is, from 0 to `max`.
        BarValue = float("value", "Value", 1.0).of(Component::Bar, "bar_value");
        /// The value at which it is full.
        BarMax = float("max", "Max", 1.0).of(Component::Bar, "bar_max");
        /// The color of its full part. `#00000000` takes the theme's.
        BarColor = colored("color", "Color", Color::CLEAR).of(Component::Bar, "bar_color");

        /// The number that is chosen.
        SliderValue = float("value", "Value", 0.0).of(Component::Slider, "slider_value");
        /// The value at the left end.
        SliderMin = float("min", "Min", 0.0).of(Component::Slider, "slider_min");
        /// The value at the right end.
        SliderMax = float("max", "Max", 1.0).of(Component::Slider, "slider_max");
        /// The player's values lie this far apart. At 0 the pointer can choose any, and a key moves it by a twentieth.
        SliderStep = float("step", "Step", 0.0).range(0.0, LARGEST).of(Component::Slider, "slider_step");

        /// What it says beside the switch.
        ToggleText = text("text", "Text").of(Component::Toggle, "toggle_text");
        /// Whether it is switched on.
        ToggleOn = bool("on", "On", false).of(Component::Toggle, "toggle_on");

        /// What has been typed.
        FieldText = text("text", "Text").of(Component::TextField, "field_text");
        /// What it shows while it is empty.
        FieldPlaceholder = text("placeholder", "Placeholder").of(Component::TextField, "field_placeholder");
        /// How many characters the player can type.
        FieldMaxLength = int("max_length", "Max length", 100).range(1.0, LONGEST_FIELD as f64)
            .of(Component::TextField, "field_max_length");

        /// The tile map. Given another, the object forgets the tiles that graphs have changed.
        TilesMap = asset("map", "Map", AssetKind::TileMap).of(Component::Tiles, "tiles_map").still();
        /// Multiplies the tiles' colors and opacity.
        TilesTint = color("tint", "Tint").of(Component::Tiles, "tiles_tint");
        /// How they mix with what is behind them.
        TilesBlend = choice("blend", "Blend", Blend::CHOICES).of(Component::Tiles, "tiles_blend").still();
        /// Multiplies the parallax of its drawing layer. It moves only the picture.
        TilesParallax = vec2("parallax", "Parallax", [1.0; 2]).of(Component::Tiles, "tiles_parallax");
        /// While this is off, no tile blocks a body or is found by a cast.
        TilesSolid = bool("solid", "Solid", true).of(Component::Tiles, "tiles_solid");
        /// How much the tiles hold back what slides on them.
        TilesFriction = float("friction", "Friction", 0.5).range(0.0, 100.0).of(Component::Tiles, "tiles_friction").still();
        /// How much of the speed of a hit the tiles give back.
        TilesBounce = float("bounce", "Bounce", 0.0).range(0.0, 1.0).of(Component::Tiles, "tiles_bounce").still();
        /// The one of the project's physics layers that the tiles are on.
        TilesLayer = PropertySpec::new("layer", "Physics layer", Type::Text, Datum::Text(crate::physics::DEFAULT_LAYER))
            .of(Component::Tiles, "tiles_layer").still();

        /// The animation that begins when the object starts.
        AnimatorAutoplay =
            asset("autoplay", "Autoplay", AssetKind::Animation).of(Component::Animator, "animator_autoplay").still();
        /// Multiplies the speed of the object's animations. A negative number plays them backwards.
        AnimatorSpeed = float("speed", "Speed", 1.0).range(-FASTEST, FASTEST).of(Component::Animator, "animator_speed");

        /// How much the camera enlarges the world.
        CameraZoom = float("zoom", "Zoom", 1.0).range(ZOOMS[0], ZOOMS[1]).of(Component::Camera, "camera_zoom");
        /// Of several cameras, the one with the highest priority is used; of equal ones, the first in the world.
        CameraPriority = int("priority", "Priority", 0).of(Component::Camera, "camera_priority");
        /// The object that it follows, taking its own object along. Without one, it looks at its own.
        CameraTarget = PropertySpec::new("target", "Target", Type::Object, Datum::Object(None))
            .of(Component::Camera, "camera_target").still();
        /// Where it looks, in pixels from what it follows.
        CameraOffset = vec2("offset", "Offset", [0.0; 2]).of(Component::Camera, "camera_offset");
        /// How many seconds it takes to catch up about two thirds of the way. At 0 it does not lag.
        CameraSmoothing = float("smoothing", "Smoothing", 0.0).range(0.0, 1000.0).of(Component::Camera, "camera_smoothing");
        /// The size of the rectangle in the middle of the view within which what it follows can move without moving it.
        CameraDeadZone =
            vec2("dead_zone", "Dead zone", [0.0; 2]).range(0.0, 1e9).of(Component::Camera, "camera_dead_zone");
        /// The top left corner of the part of the world that it stays within.
        CameraBoundsCorner = vec2("bounds_corner", "Bounds corner", [0.0; 2]).of(Component::Camera, "camera_bounds_corner");
        /// The size of that part. Along an axis with a 0 there are no bounds.
        CameraBoundsSize =
            vec2("bounds_size", "Bounds size", [0.0; 2]).range(0.0, 1e9).of(Component::Camera, "camera_bounds_size");

        /// Forces and collisions move a dynamic body. A kinematic one goes by its velocity through everything, a fixed
        /// one stays, and a character walks and falls by its velocity without being pushed.
        BodyKind = choice("kind", "Kind", &BODY_KIND).of(Component::Body, "body_kind").still();
        /// How fast the body moves through the world, in pixels a second.
        Velocity = vec2("velocity", "Velocity", [0.0; 2]).field(field::VELOCITY).of(Component::Body, "velocity")
            .only(&["dynamic", "kinematic", "character"]);
        /// How fast the body turns, in degrees a second clockwise.
        Spin = float("spin", "Spin", 0.0).field(field::SPIN).of(Component::Body, "spin")
            .only(&["dynamic", "kinematic", "character"]);
        /// How hard the body is to push, whatever its size.
        Mass = float("mass", "Mass", 1.0).range(0.001, LARGEST).of(Component::Body, "mass")
            .only(&["dynamic", "character"]);
        /// How much of the project's gravity pulls at the body.
        GravityScale =
            float("gravity_scale", "Gravity scale", 1.0).range(-1000.0, 1000.0)
            .of(Component::Body, "gravity_scale").only(&["dynamic", "character"]);
        /// How quickly the body loses its velocity. At 1, about a third is left after a second.
        Damping = float("damping", "Damping", 0.0).range(0.0, LARGEST).of(Component::Body, "damping")
            .only(&["dynamic", "character"]);
        /// How quickly the body loses its spin.
        SpinDamping = float("spin_damping", "Spin damping", 0.0).range(0.0, LARGEST)
            .of(Component::Body, "spin_damping").only(&["dynamic"]);
        /// Keeps collisions and forces from turning the body.
        LockRotation = bool("lock_rotation", "Lock rotation", false).of(Component::Body, "lock_rotation")
            .only(&["dynamic"]);
        /// Keeps a fast dynamic body from passing through other bodies. None passes through what is fixed.
        Continuous = bool("continuous", "Continuous", false).of(Component::Body, "continuous").only(&["dynamic"]);
        /// The steepest slope that a character can stand on, in degrees.
        MaxSlope = float("max_slope", "Max slope", 46.0).range(0.0, 85.0).of(Component::Body, "max_slope")
            .only(&["character"]);
        /// The highest step that a character walks up, and down without falling, in pixels.
        StepHeight = float("step_height", "Step height", 4.0).range(0.0, 1000.0)
            .of(Component::Body, "step_height").only(&["character"]);

        /// A box and a capsule have a size, a circle has a radius, and a polygon has points.
        ColliderShape = choice("shape", "Shape", &SHAPE).inside(Component::Collider);
        /// The width and height of a box or a capsule. A capsule is round at the ends of its longer side.
        ColliderSize = vec2("size", "Size", [32.0; 2]).range(SMALLEST, LARGEST)
            .of(Component::Collider, "collider_size").only(&["box", "capsule"]);
        /// The radius of a circle.
        ColliderRadius = float("radius", "Radius", 16.0).range(SMALLEST, LARGEST)
            .of(Component::Collider, "collider_radius").only(&["circle"]);
        /// The corners of a polygon, in order around it. It may be concave.
        ColliderPoints = PropertySpec::new("points", "Points", Type::Vec2, Datum::List(&TRIANGLE))
            .inside(Component::Collider).only(&["polygon"]);
        /// Where the shape's center is, from the object.
        ColliderOffset = vec2("offset", "Offset", [0.0; 2]).range(-LARGEST, LARGEST)
            .of(Component::Collider, "collider_offset");
        /// How far the shape is turned from the object, in degrees clockwise.
        ColliderRotation = float("rotation", "Rotation", 0.0).inside(Component::Collider);
        /// While this is off, the collider is not there. `enable_collider` switches it.
        ColliderEnabled = bool("enabled", "Enabled", true).inside(Component::Collider);
        /// A sensor reports what overlaps it, and blocks nothing.
        Sensor = bool("sensor", "Sensor", false).of(Component::Collider, "sensor");
        /// Blocks only what comes down on its top.
        OneWay = bool("one_way", "One-way", false).of(Component::Collider, "one_way");
        /// How much it holds back what slides on it. Of two colliders, the lower friction counts.
        Friction = float("friction", "Friction", 0.5).range(0.0, 100.0).of(Component::Collider, "friction");
        /// How much of the speed of a hit is given back. Of two colliders, the higher bounce counts.
        Bounce = float("bounce", "Bounce", 0.0).range(0.0, 1.0).of(Component::Collider, "bounce");
        /// The one of the project's physics layers that it is on.
        ColliderLayer = PropertySpec::new("layer", "Physics layer", Type::Text, Datum::Text(crate::physics::DEFAULT_LAYER))
            .of(Component::Collider, "collider_layer").still();
        /// The physics layers that it meets. Without any, it meets all.
        ColliderMask = names("mask", "Mask").of(Component::Collider, "collider_mask").still();
        /// If this names tags, it meets only objects that have one of them.
        OnlyTags = names("only_tags", "Only tags").inside(Component::Collider);
        /// It does not meet objects that have one of these tags.
        IgnoreTags = names("ignore_tags", "Ignore tags").inside(Component::Collider);

        /// A pin lets the body turn around a point, a slider lets it move along a line, and a spring pulls at it.
        JointKind = choice("kind", "Kind", &JOINT_KIND).inside(Component::Joint);
        /// The object at the other end. Without one, it is the world.
        JointOther = PropertySpec::new("other", "Other", Type::Object, Datum::Object(None)).inside(Component::Joint);
        /// Where the joint holds this object, from its center.
        JointAnchor = vec2("anchor", "Anchor", [0.0; 2]).range(-LARGEST, LARGEST).inside(Component::Joint);
        /// Where a spring holds the other object, from its center; or the place in the world.
        JointOtherAnchor =
            vec2("other_anchor", "Other anchor", [0.0; 2]).range(-LARGEST, LARGEST).inside(Component::Joint)
            .only(&["spring"]);
        /// The direction of a slider's line, as this object is turned.
        JointAxis = vec2("axis", "Axis", [1.0, 0.0]).range(-LARGEST, LARGEST).inside(Component::Joint)
            .only(&["slider"]);
        /// The least and the most that a pin turns, in degrees, or a slider moves, in pixels. Two zeros are no limit.
        JointLimits = vec2("limits", "Limits", [0.0; 2]).range(-LARGEST, LARGEST).inside(Component::Joint)
            .only(&["pin", "slider"]);
        /// The speed at which a motor drives a pin or a slider, in degrees or pixels a second. At 0 there is none.
        JointMotor = float("motor_speed", "Motor speed", 0.0).range(-LARGEST, LARGEST).inside(Component::Joint)
            .only(&["pin", "slider"]);
        /// The length of a spring at rest. At 0, it is the length that the spring begins with.
        JointLength = float("length", "Length", 0.0).range(0.0, LARGEST).inside(Component::Joint).only(&["spring"]);
        /// The force of a spring for each pixel that it is stretched.
        JointStiffness = float("stiffness", "Stiffness", 100.0).range(0.0, LARGEST).inside(Component::Joint)
            .only(&["spring"]);
        /// How quickly a spring comes to rest.
        JointDamping = float("damping", "Damping", 5.0).range(0.0, LARGEST).inside(Component::Joint).only(&["spring"]);
        /// Whether the two bodies block each other.
        JointCollide = bool("collide", "Collide", false).inside(Component::Joint);

        /// A box has a size, and a circle has a radius.
        HitboxShape = choice("shape", "Shape", &HITBOX_SHAPE).of(Component::Hitbox, "hitbox_shape").still();
        /// The width and height of a box. It turns with the object.
        HitboxSize = vec2("size", "Size", [32.0; 2]).range(0.0, LARGEST).of(Component::Hitbox, "hitbox_size")
            .only(&["box"]);
        /// The radius of a circle.
        HitboxRadius = float("radius", "Radius", 16.0).range(0.0, LARGEST).of(Component::Hitbox, "hitbox_radius")
            .only(&["circle"]);
        /// Where the shape's center is, from the object.
        HitboxOffset = vec2("offset", "Offset", [0.0; 2]).range(-LARGEST, LARGEST)
            .of(Component::Hitbox, "hitbox_offset");
        /// While this is off, the hitbox is not there.
        HitboxEnabled = bool("enabled", "Enabled", true).of(Component::Hitbox, "hitbox_enabled");
        /// It also meets what it passes on its way from one tick to the next, unless it is teleported.
        HitboxSwept = bool("swept", "Swept", true).of(Component::Hitbox, "hitbox_swept");
        /// The one of the project's physics layers that it is on.
        HitboxLayer = PropertySpec::new("layer", "Physics layer", Type::Text, Datum::Text(crate::physics::DEFAULT_LAYER))
            .inside(Component::Hitbox);
        /// The physics layers that it meets. Without any, it meets all.
        HitboxMask = names("mask", "Mask").inside(Component::Hitbox);
    }
}
