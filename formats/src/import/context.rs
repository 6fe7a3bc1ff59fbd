//! What an importer works with: it reads files here, and hands in what it makes.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use indexmap::IndexMap;

use super::classes::Classes;
use super::names::{Names, Origin};
use super::{BroughtImage, Imported, LARGEST_FILE, Reader, Request, Result, Source, Summary};
use crate::diagnostic::Place;
use crate::documents::{Content, Documents, ImportRecord, Made};
use crate::text::{Document, Kind};

/// How many bytes one import reads in all. A small file can refer to a large one any number of times.
const MOST_READ: u64 = 4 * LARGEST_FILE;

pub struct Import<'a> {
    pub project: &'a Documents,
    pub(super) names: Names<'a>,
    pub(super) classes: Classes<'a>,
    /// The images that have been brought in, since many tiles and objects refer to one.
    pub(super) images: HashMap<Source, BroughtImage>,
    read: Reader<'a>,
    bytes_read: Cell<u64>,
    source: Source,
    bytes: Arc<[u8]>,
    made: IndexMap<String, Made>,
    media: BTreeMap<String, Arc<[u8]>>,
    /// Each with how often it came up.
    notes: IndexMap<(Source, String), usize>,
}

impl<'a> Import<'a> {
    pub(super) fn new(request: Request<'a>) -> Result<Self> {
        let source = Source::new(Source::new(request.path).name());
        Ok(Self {
            project: request.project,
            names: Names::new(&request),
            classes: Classes::of(request.project),
            images: HashMap::new(),
            read: request.read,
            bytes_read: Cell::new(0),
            bytes: read(request.read, &source)?,
            source,
            made: IndexMap::new(),
            media: BTreeMap::new(),
            notes: IndexMap::new(),
        })
    }

    /// The file that is being imported.
    pub fn source(&self) -> Source {
        self.source.clone()
    }

    pub fn bytes(&self, file: &Source) -> Result<Arc<[u8]>> {
        let bytes = if *file == self.source { self.bytes.clone() } else { read(self.read, file)? };
        self.bytes_read.update(|before| before + bytes.len() as u64);
        if self.bytes_read.get() > MOST_READ {
            return Err(file.error(format!("one import can read {} MiB at most", MOST_READ >> 20)));
        }
        Ok(bytes)
    }

    /// The text of a file in UTF-8, or in the encoding that its byte order mark names.
    pub fn text(&self, file: &Source) -> Result<String> {
        let bytes = self.bytes(file)?;
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed {
            let line = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().split('\n').count();
            return Err(file.error(format!("line {line} is not UTF-8 text: save the file with the encoding UTF-8")));
        }
        Ok(text.into_owned())
    }

    /// Lists something that is not carried over, or not as it was. The same note is listed once, with a count.
    pub fn note(&mut self, file: &Source, message: impl Into<String>) {
        *self.notes.entry((file.clone(), message.into())).or_default() += 1;
    }

    /// The id for the document with this ending that is made of `part` of the file `from`.
    ///
    /// The first time it is made of `name`. After that it is the same whatever the name, also in the import of another
    /// file that refers to `from`. `part` is what the outside tool never changes, and empty for the whole file.
    pub fn asset_id(&mut self, ending: &'static str, from: &Source, part: &str, name: &str) -> String {
        self.names.asset(ending, self.origin(from, part), name)
    }

    /// The id for an object of the scene with the id `scene`. The outside file knows it by `key`. The first time the id is
    /// made of `name`, and is none that the designer has used.
    pub fn object_id(&mut self, scene: &str, key: &str, name: &str) -> String {
        self.names.object(scene, key, name)
    }

    /// Hands in a document whose id is from [`Self::asset_id`].
    pub(crate) fn add(&mut self, ending: &'static str, document: &impl Document) {
        let content = Content::Document(document.table());
        let mut made = Made { from: None, part: String::new(), content };
        let (file, origin) = self.names.claimed(ending, made.id(""));
        (made.from, made.part) = (origin.from.as_ref().map(Source::to_string), origin.part.clone());
        if let Some(kind) = Kind::of(ending).filter(|_| ending == ".enum.toml") {
            kind.put(file, document.table(), &mut self.classes.declared);
        }
        self.made.insert(file.to_owned(), made);
    }

    /// Hands in a media file, and gives its id. `name` is the name that it gets if that is free.
    pub fn add_media(&mut self, from: &Source, part: &str, name: &str, bytes: Arc<[u8]>) -> String {
        let origin = self.origin(from, part);
        if let Some(own) = self.names.in_project(&origin).filter(|_| part.is_empty()) {
            return own;
        }
        let (from, content) =
            (origin.from.as_ref().map(Source::to_string), Content::Media(ImportRecord::checksum(&bytes)));
        let file = self.names.media(origin, name, &bytes);
        self.made.insert(file.clone(), Made { from, part: part.to_owned(), content });
        self.media.insert(file.clone(), bytes);
        file
    }

    fn origin(&self, from: &Source, part: &str) -> Origin {
        Origin { from: (*from != self.source).then(|| from.clone()), part: part.to_owned() }
    }

    pub(super) fn finish(self, summary: Summary) -> Imported {
        let note = |((file, message), count): ((Source, String), usize)| {
            Place::file(file.as_str()).warning(if count == 1 { message } else { format!("{message} ({count} times)") })
        };
        let checksum = ImportRecord::checksum(&self.bytes);
        let record = ImportRecord { checksum, made: self.made, ..self.names.into_record() };
        Imported { record, media: self.media, summary, notes: self.notes.into_iter().map(note).collect() }
    }
}

fn read(read: Reader, file: &Source) -> Result<Arc<[u8]>> {
    read(file).map(Arc::from).map_err(|error| file.error(format!("this file cannot be read: {error}")))
}
