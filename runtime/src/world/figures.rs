//! The objects that draw something, in world order, each with all that a frame needs to know of it but its pose.
//!
//! A figure only repeats what the object's record and components say, and is refreshed whenever they change. A frame so
//! reads one short row for a sprite, and not three long ones that lie far apart.

use slotmap::{Key, SecondaryMap};
use spindle_formats::{Color, pack};

use super::{ObjectKey, Veil, World};
use crate::picture::{Coats, Depth, Face};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Figure {
    /// Null in a gap.
    pub key: ObjectKey,
    /// Null at the top level.
    pub parent: ObjectKey,
    /// All that it draws, if that is one quad.
    pub face: Option<Face>,
    pub coats: Coats,
    pub band: u32,
    pub z: i32,
    /// Of its own veil, and 0 while it is not active.
    pub clearness: f32,
    pub flash: Color,
    pub jumps: u8,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Figures {
    rows: SecondaryMap<ObjectKey, u32>,
    all: Vec<Figure>,
}

impl Figures {
    pub(super) fn remove(&mut self, key: ObjectKey) {
        if let Some(row) = self.rows.remove(key) {
            self.all[row as usize] = Figure::default();
        }
    }

    fn close_gaps(&mut self) {
        self.all.retain(|figure| !figure.key.is_null());
        self.renumber();
    }

    fn renumber(&mut self) {
        (0..).zip(&self.all).for_each(|(row, figure)| self.rows[figure.key] = row);
    }
}

impl World {
    /// Those that are seen, unless something above them hides them.
    pub(crate) fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.figures.all.iter().filter(|figure| figure.clearness > 0.0)
    }

    /// Whether an object is active, and neither it nor one above it is hidden.
    pub(crate) fn is_shown(&self, key: ObjectKey) -> bool {
        self.is_active(key) && self.lineage(key).all(|key| self.veil(key).clearness() > 0.0)
    }

    pub(crate) fn veil(&self, key: ObjectKey) -> Veil {
        self.veils.get(key).copied().unwrap_or_default()
    }

    pub(crate) fn set_flash(&mut self, key: ObjectKey, color: Color) {
        self.veils.entry(key).flash = color;
        self.refresh_figure(key);
    }

    /// `key` is the last object in world order.
    pub(super) fn add_figure(&mut self, key: ObjectKey, stored: &pack::Object) {
        let (figures, coats) = (&mut self.figures, Coats::of(stored));
        if coats == Coats::default() {
            return;
        }
        if figures.all.len() * 3 > figures.rows.len() * 4 {
            figures.close_gaps();
        }
        figures.rows.insert(key, figures.all.len() as u32);
        figures.all.push(Figure { key, coats, face: coats.face(&self.parts, &self.game, key), ..Figure::default() });
        self.refresh_figure(key);
    }

    /// For when an object's record or veil has changed.
    pub(super) fn refresh_figure(&mut self, key: ObjectKey) {
        let Some(&row) = self.figures.rows.get(key) else { return };
        let (record, veil) = (&self.records[key], self.veil(key));
        self.figures.all[row as usize] = Figure {
            parent: self.parent(key).unwrap_or_default(),
            band: Depth::band(&self.game, record),
            z: Depth::z(record),
            clearness: if self.is_active(key) { veil.clearness() } else { 0.0 },
            flash: veil.flash,
            jumps: record.jumps,
            ..self.figures.all[row as usize]
        };
    }

    /// For when an object's sprite or box has changed.
    pub(super) fn refresh_face(&mut self, key: ObjectKey) {
        if let Some(&row) = self.figures.rows.get(key) {
            let figure = &mut self.figures.all[row as usize];
            figure.face = figure.coats.face(&self.parts, &self.game, key);
        }
    }

    /// For when the travellers have been put behind a new scene's objects.
    pub(crate) fn reorder_figures(&mut self) {
        let all = &mut self.figures.all;
        all.retain(|figure| !figure.key.is_null());
        all.sort_by_key(|figure| self.owners.index(figure.key));
        self.figures.renumber();
    }
}
