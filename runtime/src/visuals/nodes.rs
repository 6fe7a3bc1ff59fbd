//! The nodes that change how things look.

use glam::DVec2;
use spindle_formats::drawing::{MOST_PARTICLES, MOST_POINTS};
use spindle_formats::{Color, Constant};
use spindle_vm::{Clock, Trouble};

use super::screen::Span;
use super::{Fade, Flash, Visuals};
use crate::behaviors::BehaviorSystem;
use crate::nodes::{List, nodes, within};
use crate::time::Time;
use crate::world::{ObjectKey, World};

/// In pixels of the screen.
const STRONGEST_SHAKE: f64 = 10_000.0;

fn span(time: &Time, seconds: f64) -> Result<Span, Trouble> {
    Ok(Span { began: time.seconds(Clock::Real), seconds: within(0.0..=f64::MAX, seconds)? })
}

nodes! {
    category "Drawing";

    /// Lays a color over an object and all below it, which fades away in some seconds.
    #[search("hit", "hurt", "blink", "white", "effect")]
    fn flash(visuals: &mut Visuals, world: &World; object: ObjectKey, color: Color, seconds: f64 = 0.2) {
        world.record(object).ok_or(Trouble::NO_OBJECT)?;
        let seconds = within(0.0..=f64::MAX, seconds)?;
        *visuals.flashes.entry(object) = Flash { color, seconds, age: 0.0 };
        Ok(())
    }

    /// Has an object's `particles` emit some at once, `offset` from where it is in the world.
    #[search("burst", "explosion", "sparks", "dust", "effect")]
    fn emit_particles(
        visuals: &mut Visuals, world: &World, behaviors: &BehaviorSystem; object: ObjectKey, count: i64 = 20, offset: DVec2
    ) {
        let count = count.clamp(0, MOST_PARTICLES.into()) as u32;
        let lacks = || world.record(object).map_or(Trouble::NO_OBJECT, |_| Trouble::warning("the object has no `particles`"));
        visuals.particles.burst(world, object, behaviors.seed, count, offset).ok_or_else(lacks)
    }

    /// Gives an object's polygon or line other points, in its own pixels.
    #[search("draw", "path", "trail", "rope", "laser", "polyline")]
    fn set_shape_points(world: &mut World; object: ObjectKey, points: List<DVec2>) {
        if points.clone().nth(MOST_POINTS).is_some() {
            return Err(Trouble::Warning(format!("a shape can have {MOST_POINTS} points at most, so it stays as it is").into()));
        }
        let lacks = world.record(object).map_or(Trouble::NO_OBJECT, |_| Trouble::warning("the object has no `shape`"));
        world.parts.shapes.get_mut(object).ok_or(lacks)?.points.replace(points.map(|point| Constant::Vec2(point.into())));
        world.note_change(object);
        Ok(())
    }

    /// Covers the screen with a color over some real seconds, or with an `opacity` of 0 uncovers it. The cover stays,
    /// also in the next scene.
    #[search("black", "dark", "dim", "fade in", "fade out", "effect")]
    fn fade_screen(visuals: &mut Visuals, time: &Time; color: Color = "#000000", opacity: f64 = 1.0, seconds: f64 = 0.5) {
        visuals.fade.begin(color, within(0.0..=1.0, opacity)?, span(time, seconds)?);
        Ok(())
    }

    /// Covers the screen with a color at once, which fades away in some real seconds.
    #[search("lightning", "explosion", "white", "effect")]
    fn flash_screen(visuals: &mut Visuals, time: &Time; color: Color, seconds: f64 = 0.2) {
        let span = span(time, seconds)?;
        visuals.glare = Fade::default();
        visuals.glare.begin(color, 1.0, Span { seconds: 0.0, ..span });
        visuals.glare.begin(color, 0.0, span);
        Ok(())
    }

    /// Shakes the view by up to `strength` pixels of the screen, less and less over some real seconds. What is
    /// `on_screen` stands still, and so does all that graphs can ask about the camera.
    #[search("screen shake", "quake", "rumble", "impact", "effect")]
    fn shake_camera(visuals: &mut Visuals, time: &Time; strength: f64 = 8.0, seconds: f64 = 0.3) {
        visuals.shake.begin(within(0.0..=STRONGEST_SHAKE, strength)?, span(time, seconds)?);
        Ok(())
    }

    /// Has the game take the whole display, or go back into its window.
    #[search("window", "display", "options", "full screen")]
    fn set_fullscreen(visuals: &mut Visuals; enabled: bool = true) {
        visuals.fullscreen = Some(enabled);
        Ok(())
    }
}
