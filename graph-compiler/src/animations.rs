//! Animations to the pack: each row's object, what it drives and its keys, checked. A row with a mistake is left out.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use spindle_formats::animation::{
    Animation, Driven, Easing, FRAMES_PER_SECOND, Keyframe, LONGEST, Marker, Row, Target, answers_to,
};
use spindle_formats::documents::animation as written;
use spindle_formats::pack::Tree;
use spindle_formats::schema::Property;
use spindle_formats::{Constant, Diagnostic, Place, Type, Value, Word};

use crate::objects::number_mistake;
use crate::symbols::{Filed, Symbols};

/// The animations, in the order of their symbols.
pub(crate) fn compile(
    symbols: &Symbols,
    scenes: &[Tree],
    assets: &[Tree],
    problems: &mut Vec<Diagnostic>,
) -> Vec<Animation> {
    let objects = scenes.iter().chain(assets).flat_map(|tree| tree.objects.iter());
    let names = LazyCell::new(|| objects.flat_map(|object| answers_to(&object.id)).collect());
    let animations = symbols.animations.values().map(|&Filed { file, document }| {
        let scene = document.scene.as_deref().map(|id| symbols.scenes.get_index_of(id));
        let cast = match scene {
            None => Cast::Below(&|| &names),
            Some(Some(scene)) => Cast::Scene(&scenes[scene]),
            Some(None) => Cast::Unknown,
        };
        Checker { symbols, cast, problems }.animation(file, document, scene.flatten())
    });
    animations.collect()
}

/// The objects that an animation's rows can name.
#[derive(Clone, Copy)]
enum Cast<'a> {
    /// It can be played on any object, so only a name that nothing in the project answers to is known to be wrong.
    Below(&'a dyn Fn() -> &'a BTreeSet<&'a str>),
    Scene(&'a Tree),
    /// Its scene is gone.
    Unknown,
}

struct Checker<'a> {
    symbols: &'a Symbols<'a>,
    cast: Cast<'a>,
    problems: &'a mut Vec<Diagnostic>,
}

impl Checker<'_> {
    fn report<T>(&mut self, problem: Diagnostic) -> Option<T> {
        self.problems.push(problem);
        None
    }

    fn animation(&mut self, file: &str, document: &written::Animation, scene: Option<usize>) -> Animation {
        let top = Place::file(file);
        self.belonging(&top, document);
        let clip = document.clip.as_ref().and_then(|clip| self.clip(&top.key("clip"), clip));
        let (clip, clip_length) = clip.unzip();
        let rows = document.rows.iter().filter_map(|(id, row)| self.row(&top.key("rows").key(id), id, row));
        let rows: Vec<_> = clip.into_iter().chain(rows).collect();

        let stated = document.length.as_ref().and_then(|length| self.seconds(&top, "length", Some(length)));
        let markers = document.markers.iter().enumerate();
        let mut markers: Vec<_> =
            markers.filter_map(|(index, it)| self.marker(&top.key("markers").index(index), it, stated)).collect();
        markers.sort_by(|a, b| a.time.total_cmp(&b.time));
        let times = rows.iter().flat_map(|row| &row.keys).map(|key| key.time).chain(markers.iter().map(|it| it.time));
        Animation {
            id: document.id.clone(),
            file: file.to_owned(),
            scene: scene.map(|scene| scene as u32),
            autoplay: document.autoplay,
            channel: document.channel.clone().unwrap_or_default(),
            length: stated.unwrap_or_else(|| times.chain(clip_length).fold(0.0, f64::max)),
            repeat: self.word(&top, "repeat", document.repeat.as_ref()),
            rows,
            markers,
        }
    }

    /// Checks the keys that only a scene's animation has, and those that only an object's has.
    fn belonging(&mut self, top: &Place, document: &written::Animation) {
        if let (Some(id), Cast::Unknown) = (&document.scene, self.cast) {
            let warning = top.key("scene").warning(format!("there is no scene `{id}`"));
            self.problems.push(warning.suggest(id, self.symbols.scenes.keys().copied()));
        }
        if document.scene.is_none() && document.autoplay {
            let error = top.key("autoplay").error("only a scene's animation begins by itself");
            let help = format!("name its `scene`, or give an object `animator = {{ autoplay = {:?} }}`", document.id);
            self.problems.push(error.help(help));
        }
        if document.scene.is_some() && document.channel.is_some() {
            let warning = "a scene plays any number of animations at once, so this does nothing";
            self.problems.push(top.key("channel").warning(warning));
        }
    }

    fn required<'v, T: ?Sized>(&mut self, table: &Place, key: &str, value: Option<&'v T>) -> Option<&'v T> {
        value.or_else(|| self.report(table.key(key).error(format!("`{key}` is missing"))))
    }

    fn number(&mut self, table: &Place, key: &str, value: Option<&Value>, range: [f64; 2]) -> Option<f64> {
        let value = self.required(table, key, value)?;
        match Type::Float.read(value).err().or_else(|| number_mistake(key, Some(range), value)) {
            Some(mistake) => self.report(table.key(key).error(mistake)),
            None => value.as_number(),
        }
    }

    fn seconds(&mut self, table: &Place, key: &str, value: Option<&Value>) -> Option<f64> {
        self.number(table, key, value, [0.0, LONGEST])
    }

    /// One of the words of `ty`, and empty if there is none.
    fn word<W: Word>(&mut self, table: &Place, key: &str, value: Option<&Value>) -> W {
        let value = value.filter(|value| {
            self.symbols.sceneless_constant(&W::TYPE, value, || table.key(key), self.problems).is_some()
        });
        value.and_then(Value::as_text).and_then(W::named).unwrap_or_default()
    }

    fn marker(&mut self, place: &Place, marker: &written::Marker, length: Option<f64>) -> Option<Marker> {
        let time = self.seconds(place, "time", marker.time.as_ref());
        let name = self.required(place, "name", marker.name.as_deref())?;
        if length.is_some_and(|length| time > Some(length)) {
            return self.report(place.key("time").warning("this lies after the animation's end, and is never heard"));
        }
        Some(Marker { time: time?, name: name.to_owned() })
    }

    /// The clip as a row, and how long it lasts.
    fn clip(&mut self, place: &Place, clip: &written::Clip) -> Option<(Row, f64)> {
        let target = self.target(place, clip.object.as_deref());
        let rate = clip.frames_per_second.as_ref();
        let rate = rate.map_or(Some(FRAMES_PER_SECOND), |_| self.number(place, "frames_per_second", rate, [0.01, 1e3]));
        let frame = |frame: &Value| Type::Int.read(frame).ok().filter(|_| frame.as_number() >= Some(0.0));
        let frames = self.required(place, "frames", clip.frames.as_ref())?.as_list().filter(|it| !it.is_empty());
        let Some(frames) = frames.and_then(|frames| frames.iter().map(frame).collect::<Option<Vec<_>>>()) else {
            return self.report(place.key("frames").error("expected a list of frames from 0 up, as in [0, 1, 2]"));
        };
        let rate = rate?;
        let times = match &clip.durations {
            None => (0..=frames.len()).map(|index| index as f64 / rate).collect(),
            Some(_) if clip.frames_per_second.is_some() => {
                return self
                    .report(place.key("durations").error("a clip has `durations` or `frames_per_second`, not both"));
            }
            Some(durations) => {
                frame_times(durations).filter(|times| times.len() == frames.len() + 1).or_else(|| {
                    self.report(
                        place.key("durations").error("expected the seconds of each frame, as in [0.1, 0.25, 0.1]"),
                    )
                })?
            }
        };
        let length = times[frames.len()];
        if length > LONGEST {
            return self.report(place.key("frames").error(format!("a clip can last {LONGEST} seconds at most")));
        }
        let key = |(time, value)| Keyframe { time, value, easing: Easing::Hold };
        let keys = times.into_iter().zip(frames).map(key).collect();
        Some((Row { id: None, target: target?, driven: Driven::Property(Property::SpriteFrame), keys }, length))
    }

    fn row(&mut self, place: &Place, id: &str, row: &written::Row) -> Option<Row> {
        let target = self.target(place, row.object.as_deref());
        let driven = match (&row.property, &row.variable) {
            (Some(name), None) => self.property(place.key("property"), name),
            (None, Some(name)) => self.variable(place.key("variable"), name),
            _ => {
                let error = place.clone().error("a row drives either one `property` or one `variable`");
                self.report(error.help("write `property = \"position\"` or `variable = \"graph.variable\"`"))
            }
        };
        let mut latest = 0.0;
        let keys = row.keys.iter().enumerate();
        let keys: Vec<_> = keys
            .map(|(index, key)| self.key(&place.key("keys").index(index), key, driven.as_ref(), &mut latest))
            .collect();
        let keys = keys.into_iter().collect::<Option<Vec<_>>>().filter(|keys| !keys.is_empty())?;
        Some(Row { id: Some(id.to_owned()), target: target?, driven: driven?.0, keys })
    }

    fn target(&mut self, row: &Place, id: Option<&str>) -> Option<Target> {
        let place = row.key("object");
        match (self.cast, id) {
            (Cast::Unknown, _) => None,
            (Cast::Below(_), None) => Some(Target::Itself),
            (Cast::Below(names), Some(id)) if names().contains(id) => Some(Target::Below(id.to_owned())),
            (Cast::Below(names), Some(id)) => {
                let warning = place.warning(format!("no scene or asset has an object `{id}`"));
                self.report(warning.suggest(id, names().iter().copied()))
            }
            (Cast::Scene(_), None) => self.report(place.error("a scene's animation must say which `object` it drives")),
            (Cast::Scene(scene), Some(id)) => {
                let mut ids = scene.objects.iter().map(|object| object.id.as_str());
                let warning = place.warning(format!("the scene `{}` has no object `{id}`", scene.id));
                let known = ids.clone();
                let index = ids.position(|it| it == id).or_else(|| self.report(warning.suggest(id, known)))?;
                Some(Target::InScene(index as u32))
            }
        }
    }

    fn property(&mut self, place: Place, name: &str) -> Option<(Driven, Type)> {
        let property = animated_property(name, place).map_err(|error| self.problems.push(error)).ok()?;
        Some((Driven::Property(property), property.spec().ty.clone()))
    }

    fn variable(&mut self, place: Place, name: &str) -> Option<(Driven, Type)> {
        let graphs = &self.symbols.graphs;
        let Some((owner, id)) = name.split_once('.').filter(|(owner, _)| !self.symbols.shared.contains_key(owner))
        else {
            return self.report(place.error("expected a behavior's variable, as in \"graph.variable\""));
        };
        let Some((graph, _, symbol)) = graphs.get_full(owner) else {
            let warning = place.warning(format!("there is no graph `{owner}`"));
            return self.report(warning.suggest(owner, graphs.keys().copied()));
        };
        let Some(variable) = symbol.variables.get(id) else {
            let error = place.error(format!("the graph `{owner}` has no variable `{id}`"));
            return self.report(error.suggest(id, symbol.variables.keys().copied()));
        };
        let variable = variable.as_ref()?;
        match variable.slot {
            None => self.report(place.error(format!("`{name}` is local to a flow, so it cannot be animated"))),
            _ if variable.ty == Type::Object => {
                self.report(place.error(format!("`{name}` holds an object, so it cannot be animated")))
            }
            _ if variable.ty.is_compound() || matches!(variable.ty, Type::Enum(_)) => {
                self.report(place.error(format!("`{name}` holds {}, so it cannot be animated", variable.ty)))
            }
            Some(column) => Some((Driven::Variable { graph: graph as u16, column }, variable.ty.clone())),
        }
    }

    /// `latest` is the time of the key before.
    fn key(
        &mut self,
        place: &Place,
        key: &written::Keyframe,
        driven: Option<&(Driven, Type)>,
        latest: &mut f64,
    ) -> Option<Keyframe> {
        let time = self.seconds(place, "time", key.time.as_ref()).and_then(|time| {
            let before = std::mem::replace(latest, time);
            if time >= before {
                return Some(time);
            }
            let error = place.key("time").error(format!("this key at {time} comes after one at {before}"));
            self.report(error.help("list a row's keys in the order of their times"))
        });
        let easing = self.word(place, "easing", key.easing.as_ref());
        let value = self.value(place, key.value.as_ref(), driven?);
        Some(Keyframe { time: time?, value: value?, easing })
    }

    fn value(&mut self, key: &Place, value: Option<&Value>, &(driven, ref ty): &(Driven, Type)) -> Option<Constant> {
        let value = self.required(key, "value", value)?;
        let constant = self.symbols.sceneless_constant(ty, value, || key.key("value"), self.problems)?;
        let range = if let Driven::Property(property) = driven { property.spec().range } else { None };
        number_mistake("value", range, value).map_or(Some(constant), |it| self.report(key.key("value").error(it)))
    }
}

/// The property that a row or a tween names.
pub(crate) fn animated_property(name: &str, place: Place) -> Result<Property, Diagnostic> {
    match Property::with_port(name) {
        Some(property) if Property::animated().any(|it| it == property) => Ok(property),
        Some(_) => Err(place.error(format!("`{name}` cannot be animated")).help("set it with a `properties` node")),
        None => {
            let error = place.error(format!("there is no property `{name}`"));
            Err(error.suggest(name, Property::animated().map(|it| it.spec().port)))
        }
    }
}

/// When each frame begins, and when the last one ends.
fn frame_times(durations: &Value) -> Option<Vec<f64>> {
    durations.as_list()?.iter().try_fold(vec![0.0], |mut times, seconds| {
        times.push(times.last()? + seconds.as_number().filter(|&seconds| seconds > 0.0)?);
        Some(times)
    })
}
