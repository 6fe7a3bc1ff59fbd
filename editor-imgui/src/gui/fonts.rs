//! The editor's font and icons.
//!
//! Text that is scaled up blurs, so the font is baked at several sizes and drawn from the next larger one.

use std::sync::LazyLock;

use imgui::{FontAtlas, FontConfig, FontGlyphRanges, FontId, FontSource};

pub(crate) const BODY: f32 = 16.0;
pub(crate) const SMALL: f32 = 13.0;
pub(crate) const TITLE: f32 = 26.0;
pub(crate) const HUGE: f32 = 44.0;

/// The first is imgui's default. The rest serve headings and the canvas's zoom.
const SIZES: [f32; 8] = [BODY, 9.0, 11.0, SMALL, 20.0, TITLE, 32.0, HUGE];

/// Latin, Greek, Cyrillic, punctuation and currency signs.
const LETTERS: &[u32] = &[0x20, 0x17f, 0x370, 0x45f, 0x2010, 0x2026, 0x20a0, 0x20bf, 0];

/// Declares the icons that the editor uses. Only these are baked.
macro_rules! icons {
    ($($name:ident = $glyph:ident,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Icon { $($name,)+ }

        const GLYPHS: &[lucide_icons::Icon] = &[$(lucide_icons::Icon::$glyph,)+];
    };
}

icons! {
    Add = Plus,
    Animation = Film,
    Machine = Waypoints,
    Clear = Eraser,
    Closed = ChevronRight,
    Component = Puzzle,
    Container = Boxes,
    Copy = Copy,
    Delete = Trash2,
    Down = ArrowDown,
    Enum = List,
    Error = CircleX,
    Folder = Folder,
    Game = Gamepad2,
    Graph = Workflow,
    Instance = Link2,
    Kept = Anchor,
    Layers = Layers,
    Log = MessageSquare,
    Media = File,
    Message = Mail,
    Note = Info,
    Object = Box,
    Open = ArrowUpRight,
    Opened = ChevronDown,
    Play = Play,
    Recent = Clock,
    Record = Braces,
    Remove = X,
    Reset = RotateCcw,
    Scene = Clapperboard,
    Settings = Settings,
    Stop = Square,
    Table = Table,
    Tag = Tag,
    TileMap = BrickWall,
    TileSet = LayoutGrid,
    Unpack = PackageOpen,
    Up = ArrowUp,
    Variables = Variable,
    Warning = TriangleAlert,
}

impl Icon {
    pub(crate) fn glyph(self) -> char {
        GLYPHS[self as usize].unicode()
    }
}

static ICON_RANGES: LazyLock<Vec<u32>> =
    LazyLock::new(|| GLYPHS.iter().flat_map(|icon| [u32::from(icon.unicode()); 2]).chain([0]).collect());

/// The baked sizes, smallest first.
pub(crate) struct Fonts(Vec<(f32, FontId)>);

impl Fonts {
    pub(crate) fn bake(atlas: &mut FontAtlas) -> Self {
        let mut baked = Vec::from(SIZES.map(|size| {
            let source = |data, size_pixels, config| FontSource::TtfData { data, size_pixels, config: Some(config) };
            let letters = FontConfig {
                glyph_ranges: FontGlyphRanges::from_slice(LETTERS),
                oversample_h: if size < TITLE { 2 } else { 1 },
                // The face is light, and thin strokes fade on a dark ground.
                rasterizer_multiply: 1.45,
                ..FontConfig::default()
            };
            let icons = FontConfig {
                glyph_ranges: FontGlyphRanges::from_slice(&ICON_RANGES),
                glyph_offset: [0.0, (size * 0.14).round()],
                ..FontConfig::default()
            };
            let sources = [
                source(epaint_default_fonts::UBUNTU_LIGHT, size, letters),
                source(lucide_icons::LUCIDE_FONT_BYTES, size * 0.92, icons),
            ];
            (size, atlas.add_font(&sources))
        }));
        baked.sort_by(|a, b| a.0.total_cmp(&b.0));
        atlas.build_alpha8_texture();
        Self(baked)
    }

    pub(crate) fn at_least(&self, size: f32) -> FontId {
        self.0[self.0.partition_point(|&(baked, _)| baked < size - 0.01).min(self.0.len() - 1)].1
    }
}
