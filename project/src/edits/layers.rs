//! Adding, renaming, ordering and removing the project's drawing layers.

use std::sync::Arc;

use spindle_formats::Documents;
use spindle_formats::documents::DrawingLayer;

use super::{fresh_id, label, numbered};

/// Changes the whole list, which has the default layer in it.
fn change(documents: &mut Documents, edit: impl FnOnce(&mut Vec<DrawingLayer>)) {
    let mut layers = documents.settings.layers();
    edit(&mut layers);
    if layers != documents.settings.layers() {
        Arc::make_mut(&mut documents.settings).drawing_layers = layers;
    }
}

/// Adds a layer in front of all others.
pub fn add(documents: &mut Documents, name: &str) {
    change(documents, |layers| {
        let name = numbered(name, " ", |name| layers.iter().any(|layer| layer.label() == name));
        let id = fresh_id(&name, |id| layers.iter().any(|layer| layer.id == id));
        layers.push(DrawingLayer { id, name: label(&name), ..DrawingLayer::default() });
    });
}

pub fn rename(documents: &mut Documents, id: &str, name: &str) {
    change(documents, |layers| layers.iter_mut().filter(|it| it.id == id).for_each(|it| it.name = label(name)));
}

/// Moves a layer toward the front by some places, or toward the back by a negative number.
pub fn shift(documents: &mut Documents, id: &str, by: isize) {
    change(documents, |layers| {
        if let Some(from) = layers.iter().position(|layer| layer.id == id) {
            let layer = layers.remove(from);
            layers.insert(from.saturating_add_signed(by).min(layers.len()), layer);
        }
    });
}

/// The default layer stays. What names a removed one keeps its id, and is warned of.
pub fn remove(documents: &mut Documents, id: &str) {
    change(documents, |layers| layers.retain(|layer| layer.id != id || id == DrawingLayer::DEFAULT));
}

/// Puts a layer in the place of the one with its id.
pub fn replace(documents: &mut Documents, layer: DrawingLayer) {
    change(documents, |layers| layers.iter_mut().filter(|it| it.id == layer.id).for_each(|it| it.clone_from(&layer)));
}
