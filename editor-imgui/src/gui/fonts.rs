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
    AlignBottom = AlignEndHorizontal,
    AlignCenter = AlignCenterVertical,
    AlignLeft = AlignStartVertical,
    AlignMiddle = AlignCenterHorizontal,
    AlignRight = AlignEndVertical,
    AlignTop = AlignStartHorizontal,
    Animation = Film,
    Beginning = SkipBack,
    Breakpoint = CircleDot,
    Brush = Brush,
    Bucket = PaintBucket,
    Check = Check,
    Clear = Eraser,
    Closed = ChevronRight,
    Command = Command,
    Component = Puzzle,
    Container = Boxes,
    Copy = Copy,
    Delete = Trash2,
    Down = ArrowDown,
    Duplicate = CopyPlus,
    Enum = List,
    Error = CircleX,
    FlipX = FlipHorizontal2,
    FlipY = FlipVertical2,
    Folder = Folder,
    Font = Type,
    Forward = ArrowRight,
    Function = SquareFunction,
    Game = Gamepad2,
    Graph = Workflow,
    Grip = GripVertical,
    Hidden = EyeOff,
    History = History,
    Image = Image,
    Import = Download,
    Instance = Link2,
    Kept = Anchor,
    Key = Diamond,
    Keyboard = Keyboard,
    Layers = Layers,
    Live = Activity,
    Locked = Lock,
    Log = MessageSquare,
    Machine = Waypoints,
    Marker = Flag,
    Media = File,
    Message = Mail,
    More = Ellipsis,
    Move = Move,
    NewFolder = FolderPlus,
    Note = Info,
    Object = Box,
    Open = ArrowUpRight,
    OpenFolder = FolderOpen,
    Opened = ChevronDown,
    Pause = Pause,
    Picker = Pipette,
    Play = Play,
    Polygon = Pentagon,
    Profiler = Gauge,
    Recent = Clock,
    Record = Braces,
    Rectangle = RectangleHorizontal,
    Release = Package,
    Remove = X,
    Rename = Pencil,
    Reset = RotateCcw,
    Rotate = RotateCw,
    Rows = Rows3,
    Scale = Scaling,
    Scene = Clapperboard,
    Settings = Settings,
    Shown = Eye,
    Snap = Magnet,
    Snapshot = Camera,
    Sound = Volume2,
    SpreadX = AlignHorizontalSpaceBetween,
    SpreadY = AlignVerticalSpaceBetween,
    Step = StepForward,
    StepBack = StepBack,
    StepInto = ArrowDownToDot,
    StepOut = ArrowUpFromDot,
    StepOver = RedoDot,
    StepUndo = UndoDot,
    Stop = Square,
    Table = Table,
    Tag = Tag,
    Template = LayoutTemplate,
    Test = FlaskConical,
    TileMap = BrickWall,
    TileSet = LayoutGrid,
    Unlocked = LockOpen,
    Unpack = PackageOpen,
    Up = ArrowUp,
    Usages = ScanSearch,
    Variables = Variable,
    Wand = WandSparkles,
    Warning = TriangleAlert,
    Watch = Glasses,
    Why = CircleQuestionMark,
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
    /// `density` is how many pixels a point has.
    pub(crate) fn bake(atlas: &mut FontAtlas, density: f32) -> Self {
        atlas.clear();
        let mut baked = Vec::from(SIZES.map(|size| {
            let source = |data, size_pixels, config| FontSource::TtfData { data, size_pixels, config: Some(config) };
            let letters = FontConfig {
                glyph_ranges: FontGlyphRanges::from_slice(LETTERS),
                oversample_h: if size * density < TITLE { 2 } else { 1 },
                // The face is light, and thin strokes fade on a dark ground.
                rasterizer_multiply: 1.45,
                ..FontConfig::default()
            };
            let icons = FontConfig {
                glyph_ranges: FontGlyphRanges::from_slice(&ICON_RANGES),
                glyph_offset: [0.0, (size * density * 0.14).round()],
                ..FontConfig::default()
            };
            let sources = [
                source(epaint_default_fonts::UBUNTU_LIGHT, size * density, letters),
                source(lucide_icons::LUCIDE_FONT_BYTES, size * density * 0.92, icons),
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
