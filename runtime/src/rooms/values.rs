//! Between variables in the VM's slots and the values that outlive them, which fit any later version of the game.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashSet};

use spindle_formats::saves::{Entry, Saved, Shape, Variables};
use spindle_formats::{Color, Constant};
use spindle_vm::{GraphId, Heap, InstanceKey, Kind, Slot, Store, Variable};

use crate::compound::Maker;
use crate::game::{Game, TreeId};
use crate::world::{ObjectKey, World};

/// What a value counts for, beside its text.
const VALUE_BYTES: usize = 8;
/// How many values one variable can be given. Each field that a record has gained counts, so a few bytes can be many.
const MOST_RESTORED: usize = 1 << 22;

/// Whose variables they are: a behavior's, or with none the run's.
pub(crate) type Owner = Option<InstanceKey>;

/// The owner's variables, and the columns or shared slots that they lie in.
fn declared<'a>(game: &'a Game, store: &Store, owner: Owner) -> (&'a [Entry], &'a [Variable]) {
    let pack = game.pack();
    match owner.map(|instance| store.graph_of(instance)) {
        None => (&pack.catalog.shared, &pack.program.shared),
        Some(Some(GraphId(graph))) => {
            (&pack.catalog.graphs[usize::from(graph)], &pack.program.graphs[usize::from(graph)].variables)
        }
        Some(None) => (&[], &[]),
    }
}

/// Copies values out of a run.
pub(crate) struct Packer<'a> {
    pub world: &'a World,
    pub store: &'a Store,
    pub heap: &'a Heap,
    /// How many more bytes it may make, and none once it has run out. Lists that share lists can be far larger as
    /// copies than in memory.
    pub room: Option<usize>,
    /// Whether objects go by their index in the world, for values that come back into it before it changes.
    pub by_index: bool,
}

type Slots<'a> = dyn Iterator<Item = (Kind, Slot)> + 'a;

impl<'a> Packer<'a> {
    pub(crate) fn new(world: &'a World, store: &'a Store, heap: &'a Heap, room: usize) -> Self {
        Self { world, store, heap, room: Some(room), by_index: false }
    }

    /// The variables of all of an object's behaviors.
    pub(crate) fn entries_of(&self, object: ObjectKey) -> impl Iterator<Item = (Owner, &'a Entry)> + use<'a> {
        let (game, store) = (self.world.game(), self.store);
        let entries = move |owner| declared(game, store, owner).0.iter().map(move |entry| (owner, entry));
        store.on(object).map(Some).flat_map(entries)
    }

    pub(crate) fn variable(&mut self, owner: Owner, entry: &Entry) -> Option<Saved> {
        let store = self.store;
        let first = usize::from(entry.slot);
        let columns = (first..).zip(declared(self.world.game(), store, owner).1.iter().skip(first));
        let mut slots = columns.map_while(|(column, variable): (usize, _)| {
            let slot = owner.map_or(store.shared().get(column).copied(), |it| store.variable(it, column as u16));
            Some((variable.initial.kind, slot?))
        });
        self.value(entry.shape, &mut slots)
    }

    /// Those that there is room for.
    pub(crate) fn variables<'e>(&mut self, entries: impl Iterator<Item = (Owner, &'e Entry)>) -> Variables {
        entries.filter_map(|(owner, entry)| Some((entry.id.clone(), self.variable(owner, entry)?))).collect()
    }

    fn spend(&mut self, bytes: usize) -> Option<()> {
        self.room = self.room?.checked_sub(bytes);
        self.room.map(drop)
    }

    /// None also where the slots are not of the shape, as in a damaged pack.
    fn value(&mut self, shape: u32, slots: &mut Slots) -> Option<Saved> {
        self.spend(VALUE_BYTES)?;
        let (world, heap) = (self.world, self.heap);
        let mut next = |wanted: Kind| slots.next().filter(|&(kind, _)| kind == wanted).map(|(_, slot)| slot);
        // Machines differ in the bits of a NaN.
        let float = |slot: Slot| Some(f64::from_bits(slot)).filter(|it| !it.is_nan()).unwrap_or(f64::NAN);
        Some(match &world.game().pack().catalog.shapes[shape as usize] {
            Shape::Bool => Saved::Bool(next(Kind::Int)? != 0),
            Shape::Int => Saved::Int(next(Kind::Int)?.cast_signed()),
            Shape::Float => Saved::Float(float(next(Kind::Float)?)),
            Shape::Vec2 => Saved::Vec2([next(Kind::Float)?, next(Kind::Float)?].map(float)),
            Shape::Color => Saved::Color(Color::from_slot(next(Kind::Int)?).0),
            Shape::Text => Saved::Text(self.text(heap.text(next(Kind::Text)?))?),
            Shape::Enum(names) => Saved::Text(self.text(names.get(usize::try_from(next(Kind::Int)?).ok()?)?)?),
            Shape::Row(renamed) => {
                let id = heap.text(next(Kind::Text)?);
                Saved::Text(self.text(renamed.iter().find(|it| it[0] == id).map_or(id, |it| it[1].as_str()))?)
            }
            Shape::Object => {
                let object = ObjectKey::from_slot(next(Kind::Object)?);
                Saved::Object(match self.by_index {
                    true => world.index(object).map(|index| [String::new(), index.to_string()]),
                    false => placed_as(world, object).map(|it| it.map(Into::into)),
                })
            }
            Shape::Record(fields) => {
                let field = |(id, shape, _): &(String, u32, _)| Some((self.text(id)?, self.value(*shape, slots)?));
                Saved::Record(fields.iter().map(field).collect::<Option<_>>()?)
            }
            &Shape::List(item) => Saved::List(self.items(slots, |packer, slots| packer.value(item, slots))?),
            &Shape::Map([key, value]) => Saved::Map(
                self.items(slots, |packer, slots| Some([packer.value(key, slots)?, packer.value(value, slots)?]))?,
            ),
        })
    }

    fn text(&mut self, text: &str) -> Option<String> {
        self.spend(text.len()).map(|()| text.to_owned())
    }

    fn items<T>(&mut self, slots: &mut Slots, item: impl Fn(&mut Self, &mut Slots) -> Option<T>) -> Option<Vec<T>> {
        let (Kind::List(layout), list) = slots.next()? else { return None };
        let kinds = &self.world.game().program().layout(layout).slots;
        let items = self.heap.slots(list).chunks_exact(kinds.len());
        items.map(|slots| item(self, &mut kinds.iter().copied().zip(slots.iter().copied()))).collect()
    }
}

/// The id of the scene that an object was placed in, and its own.
pub(crate) fn placed_as(world: &World, object: ObjectKey) -> Option<[&str; 2]> {
    let tree = Some(world.record(object)?.source.tree).filter(|tree| matches!(tree, TreeId::Scene(_)))?;
    Some([&world.game().tree(tree).id, &world.stored(object)?.id])
}

/// Puts values back into a run, as far as they fit what is declared now.
pub(crate) struct Unpacker<'a> {
    world: &'a World,
    store: &'a mut Store,
    heap: &'a mut Heap,
    /// The index of each placed object in the world.
    placed: OnceCell<BTreeMap<[&'a str; 2], u32>>,
    room: usize,
}

impl<'a> Unpacker<'a> {
    pub(crate) fn new(world: &'a World, store: &'a mut Store, heap: &'a mut Heap) -> Self {
        Self { world, store, heap, placed: OnceCell::new(), room: 0 }
    }

    /// Like [`Self::restore`], for all of an object's behaviors.
    pub(crate) fn restore_on(&mut self, object: ObjectKey, values: &Variables, wanted: impl Fn(&Entry) -> bool) {
        let mut next = self.store.first_on(object);
        while let Some(instance) = next {
            next = self.store.next_on(instance);
            self.restore(Some(instance), values, &wanted);
        }
    }

    /// A variable for which there is no value that fits stays as it is.
    pub(crate) fn restore(&mut self, owner: Owner, values: &Variables, wanted: impl Fn(&Entry) -> bool) {
        let (world, mut slots) = (self.world, Vec::new());
        let (entries, columns) = declared(world.game(), self.store, owner);
        for entry in entries.iter().filter(|entry| wanted(entry)) {
            let columns = columns.get(entry.slot.into()..).unwrap_or_default();
            let fits = |value: &Constant| {
                value.takes(&world.game().pack().program, &mut columns.iter().map(|it| it.initial.kind))
            };
            self.room = MOST_RESTORED;
            let Some(value) = values.get(&entry.id).and_then(|it| self.constant(entry.shape, it)).filter(fits) else {
                continue;
            };
            let find = |index: u32| world.owners.keys().get(index as usize).copied().unwrap_or_default();
            Maker { world, heap: self.heap, find, slots: &mut slots }.add(&value, &|slot| columns[slot].initial.kind);
            for (column, slot) in (entry.slot..=u16::MAX).zip(slots.drain(..)) {
                match owner {
                    Some(instance) => self.store.set_variable(instance, column, slot),
                    None => self.store.shared_mut()[usize::from(column)] = slot,
                }
            }
        }
    }

    fn constant(&mut self, shape: u32, value: &Saved) -> Option<Constant> {
        self.room = self.room.checked_sub(1)?;
        let world = self.world;
        // Of a collection that has changed its type altogether, nothing is left, and that is not the empty one.
        let unless_lost =
            |items: Vec<_>, saved: usize| (saved == 0 || !items.is_empty()).then_some(Constant::List(items));
        match (&world.game().pack().catalog.shapes[shape as usize], value) {
            (Shape::Bool, &Saved::Bool(bool)) => Some(Constant::Bool(bool)),
            (Shape::Int, &Saved::Int(int)) => Some(Constant::Int(int)),
            (Shape::Int, &Saved::Float(float)) => float.is_finite().then(|| Constant::Int(libm::round(float) as i64)),
            (Shape::Float, &Saved::Int(int)) => Some(Constant::Float(int as f64)),
            (Shape::Float, &Saved::Float(float)) => Some(Constant::Float(float)),
            (Shape::Vec2, &Saved::Vec2(halves)) => Some(Constant::Vec2(halves)),
            (Shape::Color, &Saved::Color(channels)) => Some(Constant::Color(Color(channels))),
            (Shape::Text, Saved::Text(text)) => Some(Constant::Text(text.clone())),
            (Shape::Row(renamed), Saved::Text(name)) => {
                Some(Constant::Text(renamed.iter().find(|it| it[1] == *name).map_or(name, |it| &it[0]).clone()))
            }
            (Shape::Enum(names), Saved::Text(name)) => {
                names.iter().position(|it| it == name).map(|index| Constant::Int(index as i64))
            }
            (Shape::Object, Saved::Object(ids)) => Some(Constant::Object(ids.as_ref().and_then(|ids| self.find(ids)))),
            (Shape::Record(fields), Saved::Record(values)) => {
                let field = |(id, shape, declared): &(String, u32, Constant)| {
                    values.get(id).and_then(|value| self.constant(*shape, value)).or_else(|| {
                        self.room = self.room.checked_sub(declared.size())?;
                        Some(declared.clone())
                    })
                };
                fields.iter().map(field).collect::<Option<_>>().map(Constant::Record)
            }
            (&Shape::List(shape), Saved::List(items)) => {
                unless_lost(items.iter().filter_map(|item| self.constant(shape, item)).collect(), items.len())
            }
            (&Shape::Map([key, value]), Saved::Map(items)) => {
                let mut keys = HashSet::new();
                let item = |item: &[Saved; 2]| {
                    let (key, value) = (self.constant(key, &item[0])?, self.constant(value, &item[1])?);
                    let is_first = keys.insert(key.identity(&|index| index.map_or(u64::MAX, u64::from)));
                    is_first.then(|| Constant::Record(vec![key, value]))
                };
                unless_lost(items.iter().filter_map(item).collect(), items.len())
            }
            _ => None,
        }
    }

    fn find(&self, [scene, id]: &[String; 2]) -> Option<u32> {
        let world = self.world;
        if scene.is_empty() {
            return id.parse().ok();
        }
        let all =
            || (0..).zip(world.owners.keys()).filter_map(|(index, &it)| Some((placed_as(world, it)?, index))).collect();
        let placed: &BTreeMap<[&str; 2], u32> = self.placed.get_or_init(all);
        placed.get(&[scene.as_str(), id.as_str()]).copied()
    }
}
