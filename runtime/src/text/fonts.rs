//! The fonts of a game: the project's and the built-in one, and never the system's.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use cosmic_text::fontdb::{Database, FaceInfo, ID, Language, Source};
use cosmic_text::{Attrs, AttrsList, Family, FontSystem, ShapeLine, Shaping, Weight};
use spindle_formats::built_in_font;
use spindle_formats::pack::Pack;

/// Stands for the built-in font where others have their index in the pack.
pub const BUILT_IN_FONT: u32 = u32::MAX;
const SPACES_PER_TAB: u16 = 4;

/// The file of a font that a draw list names.
pub fn font_file(pack: &Pack, font: u32) -> &[u8] {
    pack.fonts.get(font as usize).map_or_else(|| built_in_font(), |font| &font.bytes[..])
}

/// What shapes a game's texts. It is made when the first is, and holds nothing but caches.
#[derive(Debug, Default)]
pub(crate) struct Fonts(OnceLock<Mutex<Shaper>>);

#[derive(Debug)]
pub(super) struct Shaper {
    system: FontSystem,
    /// In the order that a missing character is looked for. The project's own, or else the built-in one, is first.
    faces: Vec<Face>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Face {
    font: u32,
    id: ID,
    /// In ems.
    pub line_height: f32,
    /// From the top of a line.
    pub baseline: f32,
}

impl Fonts {
    pub(super) fn with<T>(&self, pack: &Pack, work: impl FnOnce(&mut Shaper) -> T) -> T {
        work(&mut self.0.get_or_init(|| Shaper::new(pack).into()).lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Shaper {
    fn new(pack: &Pack) -> Self {
        let default = pack.fonts.iter().position(|font| Some(&font.id) == pack.settings.font.as_ref());
        let default = default.map_or(BUILT_IN_FONT, |index| index as u32);
        let others = (0..pack.fonts.len() as u32).chain([BUILT_IN_FONT]).filter(|&font| font != default);
        let mut system = FontSystem::new_with_locale_and_db(String::new(), Database::new());
        let faces =
            [default].into_iter().chain(others).filter_map(|font| Face::load(&mut system, pack, font)).collect();
        Self { system, faces }
    }

    /// The first stands in for no font, and for one that cannot be read.
    pub(super) fn face(&self, font: Option<u32>) -> Face {
        let found = self.faces.iter().find(|face| Some(face.font) == font);
        *found.or(self.faces.first()).expect("the built-in font is a font")
    }

    pub(super) fn font_of(&self, id: ID) -> u32 {
        self.faces.iter().find(|face| face.id == id).map_or(BUILT_IN_FONT, |face| face.font)
    }

    /// `paragraph` has no line break.
    pub(super) fn shape(&mut self, paragraph: &str, face: Face) -> ShapeLine {
        let attributes = AttrsList::new(&Attrs::new().family(Family::Name(&face.font.to_string())));
        ShapeLine::new(&mut self.system, paragraph, &attributes, Shaping::Advanced, SPACES_PER_TAB)
    }
}

impl Face {
    /// Each file is a family of its own, with no weight or style to be matched, whatever it says of itself. So
    /// the library's lists of each platform's fallback families find nothing, and only the order of the faces counts.
    fn load(system: &mut FontSystem, pack: &Pack, font: u32) -> Option<Self> {
        let source = Source::Binary(match pack.fonts.get(font as usize) {
            Some(file) => Arc::new(file.bytes.clone()),
            None => Arc::new(built_in_font()),
        });
        let id = system.db_mut().push_face_info(FaceInfo {
            id: ID::dummy(),
            source,
            index: 0,
            families: vec![(font.to_string(), Language::Unknown)],
            post_script_name: String::new(),
            style: Default::default(),
            weight: Weight::NORMAL,
            stretch: Default::default(),
            monospaced: false,
        });
        let metrics = system.get_font(id, Weight::NORMAL).map(|font| *font.metrics());
        let Some(metrics) = metrics.filter(|metrics| metrics.units_per_em > 0) else {
            system.db_mut().remove_face(id);
            return None;
        };
        let [ascent, descent, gap] =
            [metrics.ascent, -metrics.descent, metrics.leading].map(|units| units / f32::from(metrics.units_per_em));
        let line_height = (ascent + descent + gap).clamp(0.5, 4.0);
        Some(Self { font, id, line_height, baseline: (line_height + ascent - descent) / 2.0 })
    }
}
