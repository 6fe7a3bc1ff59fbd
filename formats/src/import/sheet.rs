//! Frames as a sprite sheet, the clips that play them, and the object that shows them.

use image::{RgbaImage, imageops};

use super::{Import, Result, Source};
use crate::documents::animation::{Clip, Marker};
use crate::documents::{Animation, ObjectAsset, ObjectValues};
use crate::image::{LONGEST_SIDE, within_limit};
use crate::value::Value;

pub(super) const OBJECT: &str = ".object.toml";
const ANIMATION: &str = ".animation.toml";

const MOST_FRAMES: usize = 8192;
/// How many frames and markers the clips of one file can have together, with their repeats written out.
const MOST_STEPS: usize = 1 << 18;
/// A sheet is one row until it is this wide, so that it fits into an atlas.
const USUAL_WIDTH: u32 = 2048;

pub(super) struct Sheet {
    file: Source,
    size: [u32; 2],
    /// Its columns and rows.
    layout: [u32; 2],
    pixels: RgbaImage,
    /// How long each frame is shown. None is 0.
    milliseconds: Vec<u32>,
    /// The names of the markers at the beginning of each frame.
    pub markers: Vec<Vec<String>>,
    steps: usize,
}

/// Some frames in a row, and how they are played.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub first: usize,
    pub last: usize,
    pub backwards: bool,
    pub ping_pong: bool,
    /// Each way of a ping-pong counts. None is for ever.
    pub plays: Option<u32>,
}

impl Run {
    /// The frames in the order in which they are shown: all of them, or one round of a loop.
    fn frames(self) -> impl Iterator<Item = usize> {
        let span = self.last - self.first;
        let turns = self.ping_pong && span > 0;
        let round = if turns { 2 * span } else { span + 1 };
        let count = match self.plays.map(|plays| plays as usize) {
            None => round,
            Some(plays) if turns => plays.saturating_mul(span).saturating_add(1),
            Some(plays) => plays.saturating_mul(round),
        };
        let along = (0..count).map(move |step| (step % round).min(2 * span - step % round));
        along.map(move |along| if self.backwards { self.last - along } else { self.first + along })
    }
}

impl Sheet {
    /// The columns and rows for so many frames, if they fit into an image.
    pub(super) fn layout(file: &Source, size: [u32; 2], frames: usize) -> Result<[u32; 2]> {
        let [width, height] = within_limit(size).map_err(|error| file.error(error))?;
        let [most_columns, most_rows] = size.map(|side| LONGEST_SIDE / side);
        let most = MOST_FRAMES.min((most_columns * most_rows) as usize);
        if frames > most {
            return Err(
                file.error(format!("a sheet holds {most} frames of {width} × {height} pixels, and this has more"))
            );
        }
        let frames = frames.max(1) as u32;
        let rows = frames.div_ceil((USUAL_WIDTH / width).max(1)).min(most_rows);
        Ok([frames.div_ceil(rows), rows])
    }

    pub(super) fn new(file: &Source, size: [u32; 2], milliseconds: Vec<u32>) -> Result<Self> {
        let layout = Self::layout(file, size, milliseconds.len())?;
        let pixels = RgbaImage::new(layout[0] * size[0], layout[1] * size[1]);
        let markers = vec![Vec::new(); milliseconds.len()];
        Ok(Self { file: file.clone(), size, layout, pixels, milliseconds, markers, steps: 0 })
    }

    pub(super) fn corner(&self, index: usize) -> [u32; 2] {
        [index as u32 % self.layout[0] * self.size[0], index as u32 / self.layout[0] * self.size[1]]
    }

    pub(super) fn put(&mut self, index: usize, frame: &RgbaImage) {
        let [x, y] = self.corner(index);
        imageops::replace(&mut self.pixels, frame, x.into(), y.into());
    }

    /// Hands in the animation for a tag, or for the whole file, and gives its id.
    pub(super) fn add_clip(&mut self, import: &mut Import, tag: Option<&str>, run: Run) -> Result<String> {
        let (mut frames, mut markers, mut time) = (Vec::new(), Vec::new(), 0.0);
        for frame in run.frames() {
            self.steps += 1 + self.markers[frame].len();
            if self.steps > MOST_STEPS {
                return Err(self
                    .file
                    .error(format!("with their repeats, its clips have more than {MOST_STEPS} frames")));
            }
            let marker = |name: &String| Marker { time: Some(Value::number(time / 1000.0)), name: Some(name.clone()) };
            markers.extend(self.markers[frame].iter().map(marker));
            time += f64::from(self.milliseconds[frame]);
            frames.push(frame);
        }
        let durations = Vec::from_iter(frames.iter().map(|&frame| self.milliseconds[frame]));
        let even = Some(durations[0]).filter(|&first| 1000 % first == 0 && durations.iter().all(|&it| it == first));
        let seconds =
            || durations.iter().map(|&milliseconds| Value::number(f64::from(milliseconds) / 1000.0)).collect();
        let clip = Clip {
            object: None,
            frames: Some(Value::List(frames.into_iter().map(|frame| Value::Int(frame as i64)).collect())),
            frames_per_second: even.map(|milliseconds| Value::Int((1000 / milliseconds).into())),
            durations: even.is_none().then(|| Value::List(seconds())),
        };
        let name = format!("{} {}", self.file.stem(), tag.unwrap_or_default());
        let id = import.asset_id(ANIMATION, &self.file, tag.unwrap_or_default(), &name);
        let repeat = run.plays.is_none().then(|| "loop".into());
        import.add(ANIMATION, &Animation { id: id.clone(), repeat, markers, clip: Some(clip), ..Animation::default() });
        Ok(id)
    }

    /// Hands in the image. Gives its id, and an object asset for the caller to hand in.
    pub(super) fn object(&self, import: &mut Import, autoplay: Option<String>) -> Result<(String, ObjectAsset)> {
        let image = import.add_image(&self.file, "sheet", self.file.stem(), &self.pixels)?.id;
        let mut values = ObjectValues::default();
        values.set(&["sprite", "image"], image.as_str().into());
        for (key, count) in ["columns", "rows"].into_iter().zip(self.layout).filter(|&(_, count)| count > 1) {
            values.set(&["sprite", key], Value::Int(count.into()));
        }
        autoplay.into_iter().for_each(|clip| values.set(&["animator", "autoplay"], Value::Text(clip)));
        Ok((image, ObjectAsset { id: import.asset_id(OBJECT, &self.file, "", self.file.stem()), values }))
    }
}
