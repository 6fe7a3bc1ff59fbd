//! Reads image files: PNG, JPEG, WebP and GIF. The content says which it is, whatever the file's ending.

use std::io::Cursor;

use image::{DynamicImage, ImageReader};

/// The longest side of an image, in pixels. Many graphics cards take no longer one.
pub const LONGEST_SIDE: u32 = 8192;

const JPEG_START: [u8; 2] = [0xff, 0xd8];
const JPEG_SCAN: [u8; 2] = [0xff, 0xda];
const JPEG_END: [u8; 2] = [0xff, 0xd9];

#[derive(Debug, thiserror::Error)]
pub enum ImageError {
    #[error("this is no PNG, JPEG, WebP or GIF image, or a damaged one: {0}")]
    Unreadable(#[from] image::ImageError),
    #[error("this image is {0} × {1} pixels, and a side can have 1 to {LONGEST_SIDE}")]
    Size(u32, u32),
    #[error("this image is damaged: it is cut short")]
    Incomplete,
}

pub(crate) fn reader(bytes: &[u8]) -> Result<ImageReader<Cursor<&[u8]>>, ImageError> {
    Ok(ImageReader::with_format(Cursor::new(bytes), image::guess_format(bytes)?))
}

pub(crate) fn within_limit([width, height]: [u32; 2]) -> Result<[u32; 2], ImageError> {
    let fits = [width, height].iter().all(|side| (1..=LONGEST_SIDE).contains(side));
    if fits { Ok([width, height]) } else { Err(ImageError::Size(width, height)) }
}

/// The width and height, from the header alone.
pub fn size(bytes: &[u8]) -> Result<[u32; 2], ImageError> {
    within_limit(reader(bytes)?.into_dimensions()?.into())
}

/// The pixels, or those of the first frame. An image that is too large is refused before it is decoded.
pub fn decode(bytes: &[u8]) -> Result<DynamicImage, ImageError> {
    size(bytes)?;
    if jpeg_scans(bytes).is_some_and(|scans| !scans.windows(2).any(|mark| mark == JPEG_END)) {
        return Err(ImageError::Incomplete);
    }
    Ok(reader(bytes)?.decode()?)
}

/// A JPEG file from its pixels on, behind any thumbnail. The decoder fills up one that ends too soon without a word.
fn jpeg_scans(bytes: &[u8]) -> Option<&[u8]> {
    let mut rest = bytes.strip_prefix(&JPEG_START)?;
    while !rest.starts_with(&JPEG_SCAN) {
        let &[_, _, high, low] = rest.first_chunk()?;
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..)?;
    }
    Some(rest)
}
