//! A version of a project, kept as no more than what sets it apart from another version.

use std::collections::HashMap;
use std::mem::take;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use spindle_formats::Documents;
use spindle_formats::documents::{Container, DataTable, Files, Graph, Scene};

/// Makes a value again from the base that it was compared with.
pub(super) type Recipe<T> = Box<dyn FnOnce(&T) -> T + Send + Sync>;

pub(super) fn documents(version: Documents, base: &Documents) -> Recipe<Documents> {
    macro_rules! by_kind {
        ($($kind:ident: $document:expr),*) => {{
            $(let $kind = files(version.$kind, &base.$kind, $document);)*
            Box::new(move |base| Documents { settings: version.settings, $($kind: $kind(&base.$kind)),* })
        }};
    }
    // Tile maps share their cells by themselves. The others that are kept whole are small, or seldom change.
    by_kind!(
        graphs: graph, scenes: scene, containers: container, tables: table,
        variables: whole, machines: whole, objects: whole, animations: whole, records: whole, enums: whole,
        messages: whole, tile_sets: whole, tile_maps: whole, imports: whole, tests: whole, media: whole
    )
}

fn files<T: ?Sized + Send + Sync + 'static>(
    version: Files<T>,
    base: &Files<T>,
    document: fn(Arc<T>, &T) -> Recipe<Arc<T>>,
) -> Recipe<Files<T>> {
    let absent = Vec::from_iter(base.keys().filter(|file| !version.contains_key(*file)).cloned());
    let (mut own, mut changed) = (Vec::new(), Vec::new());
    for (file, it) in version {
        match base.get(&file) {
            Some(base) if Arc::ptr_eq(&it, base) => {}
            Some(base) => changed.push((file, document(it, base))),
            None => own.push((file, it)),
        }
    }
    Box::new(move |base| {
        let mut files = base.clone();
        absent.iter().for_each(|file| drop(files.remove(file)));
        files.extend(own);
        files.extend(changed.into_iter().map(|(file, recipe)| (file.clone(), recipe(&base[&file]))));
        files
    })
}

fn whole<T: ?Sized + Send + Sync + 'static>(version: Arc<T>, _: &T) -> Recipe<Arc<T>> {
    Box::new(|_| version)
}

fn graph(version: Arc<Graph>, base: &Graph) -> Recipe<Arc<Graph>> {
    let mut rest = Arc::unwrap_or_clone(version);
    let (nodes, layout) = (map(take(&mut rest.nodes), &base.nodes), map(take(&mut rest.layout), &base.layout));
    Box::new(move |base| Arc::new(Graph { nodes: nodes(&base.nodes), layout: layout(&base.layout), ..rest }))
}

fn scene(version: Arc<Scene>, base: &Scene) -> Recipe<Arc<Scene>> {
    let mut rest = Arc::unwrap_or_clone(version);
    let objects = list(take(&mut rest.objects), &base.objects, |object| &object.id);
    Box::new(|base| Arc::new(Scene { objects: objects(&base.objects), ..rest }))
}

fn container(version: Arc<Container>, base: &Container) -> Recipe<Arc<Container>> {
    let mut rest = Arc::unwrap_or_clone(version);
    let objects = list(take(&mut rest.objects), &base.objects, |object| &object.id);
    Box::new(|base| Arc::new(Container { objects: objects(&base.objects), ..rest }))
}

fn table(version: Arc<DataTable>, base: &DataTable) -> Recipe<Arc<DataTable>> {
    let mut rest = Arc::unwrap_or_clone(version);
    let rows = list(take(&mut rest.rows), &base.rows, |(id, _)| id);
    Box::new(|base| Arc::new(DataTable { rows: rows(&base.rows), ..rest }))
}

fn list<T: Clone + PartialEq + Send + Sync + 'static>(
    version: Vec<T>,
    base: &[T],
    id: fn(&T) -> &str,
) -> Recipe<Vec<T>> {
    let places: HashMap<_, _> = base.iter().map(id).zip(0..).collect();
    let pieces = pieces(version, |item| places.get(id(item)).copied().filter(|&place| base[place] == *item));
    Box::new(|base| joined(pieces, |run| base[run].iter().cloned()))
}

fn map<T: Clone + PartialEq + Send + Sync + 'static>(
    version: IndexMap<String, T>,
    base: &IndexMap<String, T>,
) -> Recipe<IndexMap<String, T>> {
    let pieces = pieces(version, |(id, item)| base.get_index_of(id).filter(|&place| base[place] == *item));
    Box::new(|base| joined(pieces, |run| base[run].iter().map(|(id, item)| (id.clone(), item.clone()))))
}

enum Piece<T> {
    /// Items that the base has too, in this order.
    Run(Range<usize>),
    Own(T),
}

fn pieces<T>(items: impl IntoIterator<Item = T>, place_in_base: impl Fn(&T) -> Option<usize>) -> Vec<Piece<T>> {
    let mut pieces = Vec::new();
    for item in items {
        match (place_in_base(&item), pieces.last_mut()) {
            (Some(place), Some(Piece::Run(run))) if run.end == place => run.end += 1,
            (Some(place), _) => pieces.push(Piece::Run(place..place + 1)),
            (None, _) => pieces.push(Piece::Own(item)),
        }
    }
    pieces.shrink_to_fit();
    pieces
}

fn joined<T, All: Default + Extend<T>, Run: Iterator<Item = T>>(
    pieces: Vec<Piece<T>>,
    of_base: impl Fn(Range<usize>) -> Run,
) -> All {
    let mut all = All::default();
    for piece in pieces {
        match piece {
            Piece::Run(run) => all.extend(of_base(run)),
            Piece::Own(item) => all.extend([item]),
        }
    }
    all
}
