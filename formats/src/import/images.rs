//! Images: one that is imported by itself, and those that maps refer to.

use std::io::Cursor;
use std::time::Duration;

use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::codecs::webp::WebPDecoder;
use image::metadata::{LoopCount, Orientation};
use image::{AnimationDecoder, Frames, ImageDecoder, ImageFormat, Limits, RgbaImage};

use super::sheet::{OBJECT, Run, Sheet};
use super::{Import, Result, Source, Summary, aseprite};
use crate::documents::media_kind;
use crate::image::ImageError;
use crate::types::AssetKind;

/// An image that is in the project.
#[derive(Clone, Debug, PartialEq)]
pub struct BroughtImage {
    pub id: String,
    pub size: [u32; 2],
}

/// Browsers show a frame that is shorter than the first of these for the second, and files are made to suit that.
const TOO_SHORT_MILLISECONDS: [u32; 2] = [11, 100];

/// An image with several frames becomes a sheet, a clip and an object that plays it.
pub(super) fn import(import: &mut Import) -> Result<Summary> {
    let file = import.source();
    let bytes = import.bytes(&file)?;
    let size @ [width, height] = crate::image::size(&bytes).map_err(|error| file.error(error))?;
    let (mut frames, mut milliseconds) = (Vec::new(), Vec::new());
    let (animation, plays) = animation(&bytes).map_err(|error| file.error(error))?.unzip();
    for frame in animation.into_iter().flatten() {
        let frame = frame.map_err(|error| file.error(ImageError::from(error)))?;
        let shown = u32::try_from(Duration::from(frame.delay()).as_millis()).unwrap_or(u32::MAX);
        let [least, instead] = TOO_SHORT_MILLISECONDS;
        milliseconds.push(if shown < least { instead } else { shown });
        frames.push(frame.into_buffer());
        Sheet::layout(&file, size, frames.len())?;
    }
    if frames.len() < 2 {
        return Ok(Summary::Image { id: import.image(&file)?.id, width, height, frames: 1 });
    }
    let mut sheet = Sheet::new(&file, size, milliseconds)?;
    frames.iter().enumerate().for_each(|(index, frame)| sheet.put(index, frame));
    let run = Run { first: 0, last: frames.len() - 1, backwards: false, ping_pong: false, plays: plays.flatten() };
    let clip = sheet.add_clip(import, None, run)?;
    let (id, object) = sheet.object(import, Some(clip))?;
    import.add(OBJECT, &object);
    Ok(Summary::Image { id, width, height, frames: frames.len() })
}

/// The frames of an animated image, and how often they are played unless that is for ever.
fn animation(bytes: &[u8]) -> std::result::Result<Option<(Frames<'_>, Option<u32>)>, ImageError> {
    fn of<'a>(decoder: impl AnimationDecoder<'a>) -> (Frames<'a>, Option<u32>) {
        let plays = if let LoopCount::Finite(plays) = decoder.loop_count() { Some(plays.get()) } else { None };
        (decoder.into_frames(), plays)
    }
    let reader = Cursor::new(bytes);
    Ok(match image::guess_format(bytes)? {
        ImageFormat::Gif => {
            let mut decoder = GifDecoder::new(reader)?;
            decoder.set_limits(Limits::default())?;
            // A GIF counts its repeats, and not the first time.
            let (frames, repeats) = of(decoder);
            Some((frames, repeats.map(|repeats| repeats + 1)))
        }
        ImageFormat::WebP => Some(WebPDecoder::new(reader)?).filter(WebPDecoder::has_animation).map(of),
        ImageFormat::Png => {
            let decoder = PngDecoder::with_limits(reader, Limits::default())?;
            if decoder.is_apng()? { Some(of(decoder.apng()?)) } else { None }
        }
        _ => None,
    })
}

/// How a photo's own notes say that it is to be turned. A game reads none of those.
fn orientation(bytes: &[u8]) -> Option<Orientation> {
    let mut decoder = crate::image::reader(bytes).ok()?.into_decoder().ok()?;
    decoder.orientation().ok().filter(|&it| it != Orientation::NoTransforms)
}

impl Import<'_> {
    /// Brings in an image that a file refers to. Of an Aseprite sprite, that is the first frame.
    pub fn image(&mut self, file: &Source) -> Result<BroughtImage> {
        if let Some(brought) = self.images.get(file) {
            return Ok(brought.clone());
        }
        let (pixels, bytes) = (self.pixels(file)?, self.bytes(file)?);
        let brought = if media_kind(file.name()) == Some(AssetKind::Image) && orientation(&bytes).is_none() {
            let id = self.add_media(file, "", file.name(), bytes);
            BroughtImage { id, size: pixels.dimensions().into() }
        } else {
            self.add_image(file, "picture", file.stem(), &pixels)?
        };
        self.images.insert(file.clone(), brought.clone());
        Ok(brought)
    }

    /// The pixels of an image, to make another one of. This brings nothing in.
    pub fn pixels(&mut self, file: &Source) -> Result<RgbaImage> {
        if aseprite::ENDINGS.contains(&file.ending().as_str()) {
            return aseprite::first_frame(self, file);
        }
        let bytes = self.bytes(file)?;
        let mut image = crate::image::decode(&bytes).map_err(|error| file.error(error))?;
        orientation(&bytes).into_iter().for_each(|orientation| image.apply_orientation(orientation));
        Ok(image.into_rgba8())
    }

    /// Hands in pixels as a PNG file. `part` tells it from other images that are made of `from`, and is not empty.
    pub fn add_image(&mut self, from: &Source, part: &str, stem: &str, pixels: &RgbaImage) -> Result<BroughtImage> {
        let size = crate::image::within_limit(pixels.dimensions().into()).map_err(|error| from.error(error))?;
        let mut png = Cursor::new(Vec::new());
        pixels.write_to(&mut png, ImageFormat::Png).map_err(|error| from.error(error))?;
        Ok(BroughtImage { id: self.add_media(from, part, &format!("{stem}.png"), png.into_inner().into()), size })
    }
}
