//! The nodes that play animations and tweens, and the events that they give.

use spindle_formats::animation::{Easing, FASTEST, LONGEST};
use spindle_formats::schema::Property;
use spindle_formats::{Datum, Type, Word};
use spindle_vm::{Heap, Trouble};

use super::Animations;
use super::playback::Stage;
use super::roster::Owner;
use super::tween::Tween;
use crate::behaviors::BehaviorSystem;
use crate::game::Game;
use crate::nodes::{self as declare, AnimationAsset, Caller, FromSlots, PropertyValue, Reader, Signal};
use crate::outbox::Outbox;
use crate::slots::from_slots;
use crate::world::{ObjectKey, World};

impl FromSlots<'_> for Easing {
    fn ty() -> Option<Type> {
        Some(Self::TYPE)
    }

    fn read(reader: &mut Reader) -> Self {
        Self::named(reader.text()).unwrap_or_default()
    }
}

/// Who plays an animation: its scene if it has one, else the object.
fn owner(world: &World, object: ObjectKey, animation: Option<u32>) -> Result<Owner, Trouble> {
    if animation.is_some_and(|index| world.game().pack().animations[index as usize].scene.is_some()) {
        return Ok(Owner::Scene);
    }
    world.record(object).map(|_| Owner::Object(object)).ok_or(Trouble::NO_OBJECT)
}

fn seconds_in_range(seconds: f64) -> Result<f64, Trouble> {
    const TOO_LONG: Trouble = Trouble::warning("the seconds must be a number up to a million, so nothing happens");
    if seconds <= LONGEST { Ok(seconds.max(0.0)) } else { Err(TOO_LONG) }
}

declare::events! {
    category "Events";

    /// Runs when an animation of this object, or of the scene, passes a marker of that name.
    #[search("cue", "notify", "frame", "footstep")]
    on_animation_marker(name: &str) [out];

    /// Runs when that animation of this object, or of the scene, has played to its end. With none chosen, it runs for
    /// any of this object's. One that repeats has no end, and one that is stopped or replaced does not come to it.
    #[search("end", "done", "complete")]
    on_animation_finished(animation: AnimationAsset) [out];
}

declare::nodes! {
    category "Animation";

    /// Plays an animation on an object, in place of the one on its channel. A scene's animation needs no object. If it
    /// is playing or paused already, it goes on at this speed, unless `restart` is on. A negative speed plays it
    /// backwards. With `wait`, the flow goes on when the animation ends or is ended.
    #[search("clip", "sprite", "frames", "keyframes", "timeline", "start")]
    fn play_animation(
        animations: &mut Animations, world: &mut World, behaviors: &mut BehaviorSystem, heap: &mut Heap,
        outbox: &mut Outbox, game: &Game, caller: &Caller;
        object: ObjectKey, animation: AnimationAsset, speed: f64 = 1.0, restart: bool, wait: bool
    ) -> (end: Signal) {
        let index = animation.index()?;
        let owner = owner(world, object, Some(index))?;
        if !(-FASTEST..=FASTEST).contains(&speed) {
            return Err(Trouble::warning("a speed must lie between -1000 and 1000, so nothing happens"));
        }
        let entry = match animations.playing(owner, index).filter(|_| !restart) {
            Some(entry) => entry,
            None => animations.begin(&mut Stage { game, world, behaviors, heap, outbox }, owner, index, speed)?,
        };
        let playback = &mut animations.playbacks[entry];
        (playback.speed, playback.paused) = (speed, false);
        let (waiter, end) = animations.waiter(caller.instance, wait);
        animations.playbacks.wait_for(entry, waiter);
        Ok(end)
    }

    /// Ends an animation, or with none chosen all of the object's. What it has driven stays as it is.
    #[search("end", "cancel", "clip")]
    fn stop_animation(animations: &mut Animations, world: &World; object: ObjectKey, animation: AnimationAsset) {
        let index = animation.optional()?;
        let Animations { playbacks, released, .. } = animations;
        playbacks.end_where(owner(world, object, index)?, |it| index.is_none_or(|index| it.animation == index), released);
        Ok(())
    }

    /// Holds an animation where it is, or lets it go on. With none chosen, it does so to all of the object's.
    #[search("resume", "freeze", "hold")]
    fn pause_animation(
        animations: &mut Animations, world: &World; object: ObjectKey, animation: AnimationAsset, paused: bool = true
    ) {
        let index = animation.optional()?;
        let (owner, playbacks) = (owner(world, object, index)?, &mut animations.playbacks);
        for at in 0..playbacks.of(owner).len() {
            let entry = playbacks.of(owner)[at];
            if index.is_none_or(|index| playbacks[entry].animation == index) {
                playbacks[entry].paused = paused;
            }
        }
        Ok(())
    }

    /// Takes an animation that is playing or paused to a time, at once. The markers in between are not heard.
    #[search("jump", "scrub", "skip", "time")]
    fn seek_animation(
        animations: &mut Animations, world: &mut World, behaviors: &mut BehaviorSystem, heap: &mut Heap,
        outbox: &mut Outbox, game: &Game;
        object: ObjectKey, animation: AnimationAsset, seconds: f64
    ) {
        let index = animation.index()?;
        let entry = animations.playing(owner(world, object, Some(index))?, index);
        let entry = entry.ok_or(Trouble::warning("this animation is not playing, so nothing happens"))?;
        let (timeline, playback) = (&animations.timelines[index as usize], &mut animations.playbacks[entry]);
        playback.head = timeline.seek(animations.ruler.time(seconds_in_range(seconds)?));
        playback.pose(timeline, &mut Stage { game, world, behaviors, heap, outbox }, &mut animations.warned);
        Ok(())
    }

    /// Whether an animation has begun and not yet ended, whether `pause_animation` holds it, and which time it shows.
    /// With none chosen, this is about the object's newest.
    #[search("is playing", "progress", "time", "position")]
    fn animation_state(animations: &Animations, world: &World; object: ObjectKey, animation: AnimationAsset)
    -> (playing: bool, paused: bool, seconds: f64) {
        let (index, playbacks) = (animation.optional()?, &animations.playbacks);
        let mut owned = playbacks.of(owner(world, object, index)?).iter().map(|&entry| &playbacks[entry]);
        Ok(owned.rfind(|it| index.is_none_or(|index| it.animation == index)).map_or((false, false, 0.0), |it| {
            (true, it.paused, animations.ruler.seconds(animations.timelines[it.animation as usize].time(it.head)))
        }))
    }

    /// Takes a property of an object from its value now to another, over some seconds. It replaces a tween of the same
    /// property. With `wait`, the flow goes on when the tween ends or is ended.
    #[search("move to", "fade", "animate", "ease", "lerp", "interpolate")]
    fn tween(
        animations: &mut Animations, world: &World, heap: &Heap, caller: &Caller;
        property: Property, object: ObjectKey, to: PropertyValue, seconds: f64 = 1.0, easing: Easing, wait: bool
    ) -> (end: Signal) {
        let from = world.get(object, property).ok_or_else(|| world.lacks(object))?.to_constant();
        let to = from_slots(&property.spec().ty, &to.0, heap, &world.owners);
        let finite = match to {
            Datum::Float(number) => number.is_finite(),
            Datum::Vec2(halves) => halves.iter().all(|half| half.is_finite()),
            _ => true,
        };
        if !finite {
            return Err(Trouble::warning("a tween must end at a finite number, so nothing happens"));
        }
        let (owner, length) = (Owner::Object(object), animations.ruler.time(seconds_in_range(seconds)?));
        animations.tweens.end_where(owner, |it| it.property == property, &mut animations.released);
        let entry = animations.tweens.add(owner, Tween { property, from, to: to.to_constant(), easing, elapsed: 0, length });
        let (waiter, end) = animations.waiter(caller.instance, wait);
        animations.tweens.wait_for(entry, waiter);
        Ok(end)
    }

    /// Ends the tween of a property of an object, if there is one. The property stays as it is.
    #[search("stop", "kill")]
    fn cancel_tween(animations: &mut Animations, world: &World; property: Property, object: ObjectKey) {
        animations.tweens.end_where(owner(world, object, None)?, |it| it.property == property, &mut animations.released);
        Ok(())
    }

    /// Whether a property of an object has a tween that has not ended.
    #[search("moving", "running")]
    fn is_tweening(animations: &Animations, world: &World; property: Property, object: ObjectKey) -> (result: bool) {
        Ok(animations.tweens.find(owner(world, object, None)?, |it| it.property == property).is_some())
    }
}
