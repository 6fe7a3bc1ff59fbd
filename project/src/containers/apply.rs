//! Applying an override to a base: a container that the object is an instance of, or its asset.

use spindle_formats::Documents;
use spindle_formats::containers::{Expansion, Source};
use spindle_formats::documents::ObjectValues;

use super::references::{inherited, moved, references};
use crate::edits::values::{self, Subject, expand, same, scope};
use crate::edits::{Refusal, assets};

/// Where an override can be applied.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Base {
    pub kind: BaseKind,
    /// The object of that container's template, or the asset itself.
    pub subject: Subject,
    /// What stands for that container or asset in the tree of the overriding object.
    root: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BaseKind {
    Container,
    Asset,
}

/// The bases of the value at `keys`, nearest first. It has some exactly when it is an override, which can be reset.
pub fn bases(documents: &Documents, subject: &Subject, keys: &[&str]) -> Vec<Base> {
    Override::find(documents, subject, keys).map(|found| found.bases).unwrap_or_default()
}

/// Moves the override at `keys` into one of its [`bases`], and drops those of the containers in between.
pub fn apply(documents: &mut Documents, subject: &Subject, keys: &[&str], base: &Base) -> Result<(), Refusal> {
    let no_override = "This value overrides nothing there.";
    let Override { tree, stored, bases } = Override::find(documents, subject, keys).ok_or(no_override)?;
    let depth = bases.iter().position(|it| it == base).ok_or(no_override)?;
    let (values, mut outside) = moved(documents, &tree, &stored, scope(documents, &subject.file), Some(base.root));
    if documents.objects.contains_key(&base.subject.file) {
        outside = references(documents, &stored).iter_mut().find_map(|reference| reference.rename(|_| None));
    }
    if let Some(id) = outside {
        return Err(Refusal(format!("This value names `{id}`, which is not part of {}.", base.subject.file)));
    }

    let followers = if base.kind == BaseKind::Container { followers(documents, base, keys) } else { Vec::new() };
    base.subject.change(documents, |stored, _| stored.overlay(&values));
    for overriding in bases[..depth].iter().rev().map(|base| &base.subject).chain([subject]).chain(&followers) {
        values::remove(documents, overriding, keys);
    }
    Ok(())
}

struct Override<'a> {
    tree: Expansion<'a>,
    /// The one value, under its keys.
    stored: ObjectValues,
    bases: Vec<Base>,
}

impl<'a> Override<'a> {
    fn find(documents: &'a Documents, Subject { file, id }: &Subject, keys: &[&str]) -> Option<Self> {
        let tree = expand(documents, file)?;
        let index = tree.index_of(id)?;
        let object = &tree.objects[index];
        let mut stored = ObjectValues::default();
        stored.set(keys, object.layers.last().filter(|layer| layer.file == file)?.values.get(keys)?.clone());
        Some(Self { bases: all_bases(documents, &tree, file, index), tree, stored })
    }
}

fn all_bases(documents: &Documents, tree: &Expansion, file: &str, index: usize) -> Vec<Base> {
    let base = |root: usize| {
        let file = tree.objects[root].layers.first().filter(|it| it.source == Source::Asset && it.file != file)?.file;
        let path = &tree.objects[index].id[tree.objects[root].id.len()..];
        let subject = Subject::new(file, &format!("{}{path}", assets::in_file(documents, file)?.id));
        Some(Base { kind: if root == index { BaseKind::Asset } else { BaseKind::Container }, subject, root })
    };
    let mut bases: Vec<_> = std::iter::successors(Some(index), |&it| tree.objects[it].owner).filter_map(base).collect();
    bases.reverse();
    bases
}

/// The instances of a template's object that store the very value which they would inherit anyway.
fn followers(documents: &Documents, template: &Base, keys: &[&str]) -> Vec<Subject> {
    let mut followers = Vec::new();
    for file in documents.scenes.keys().chain(documents.containers.keys()) {
        let Some(tree) = expand(documents, file) else { continue };
        for (index, object) in tree.objects.iter().enumerate() {
            if let Some(edit) =
                object.layers.last().filter(|it| it.file == file && matches!(it.source, Source::Edit(..)))
                && let Some(stored) = edit.values.get(keys)
                && inherited(documents, &tree, file, index).get(keys).is_some_and(|old| same(old, stored))
                && all_bases(documents, &tree, file, index).iter().any(|base| base.subject == template.subject)
            {
                followers.push(Subject::new(file, &object.id));
            }
        }
    }
    followers
}
