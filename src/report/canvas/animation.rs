//! Canvases as the frames of a GIF.

use std::io;
use std::path::Path;
use std::time::Duration;

use super::Canvas;
use super::raster::Pixels;
use crate::base::error::Result;
use crate::base::files::PendingFile;

/// In hundredths of a second. Browsers slow down anything shorter than the shortest.
const SHORTEST_DELAY: u16 = 2;
const FINAL_DELAY: u16 = 200;
/// How coarsely a palette is fitted to a frame with over 256 colours, from 1 to 30.
const PALETTE_SPEED: i32 = 10;

/// Writes a looping animation that rests on its last frame.
pub fn write_gif(path: &Path, frames: &[Canvas], delay: Duration) -> Result<()> {
    let mut file = PendingFile::create(path)?;
    encode(&mut file, frames, delay).map_err(|cause| file.error(&io::Error::other(cause)))?;
    file.commit()
}

fn encode(file: &mut PendingFile, frames: &[Canvas], delay: Duration) -> Result<(), gif::EncodingError> {
    let size = [0, 1].map(|axis| frames.iter().map(|frame| frame.size[axis].ceil()).fold(1.0, f64::max));
    let delay = u16::try_from(delay.as_millis() / 10).unwrap_or(u16::MAX).max(SHORTEST_DELAY);
    let mut encoder = gif::Encoder::new(file, size[0] as u16, size[1] as u16, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let mut shown: Option<Pixels> = None;
    for (index, canvas) in frames.iter().enumerate() {
        let pixels = canvas.pixels(size, 1.0);
        let mut frame = changes(&pixels, shown.as_ref());
        frame.delay = if index + 1 == frames.len() { delay.max(FINAL_DELAY) } else { delay };
        encoder.write_frame(&frame)?;
        shown = Some(pixels);
    }
    Ok(())
}

/// The rows that differ from what is shown, transparent where they do not.
fn changes(pixels: &Pixels, shown: Option<&Pixels>) -> gif::Frame<'static> {
    let width = pixels.width as usize;
    let differs =
        |bytes: std::ops::Range<usize>| shown.is_none_or(|shown| shown.rgb[bytes.clone()] != pixels.rgb[bytes]);
    let mut rows = (0..pixels.height as usize).filter(|row| differs(3 * width * row..3 * width * (row + 1)));
    let top = rows.next().unwrap_or(0);
    let bottom = rows.next_back().unwrap_or(top) + 1;
    let mut rgba: Vec<u8> = (3 * width * top..3 * width * bottom)
        .step_by(3)
        .flat_map(|at| match pixels.rgb[at..at + 3] {
            [red, green, blue] if differs(at..at + 3) => [red, green, blue, u8::MAX],
            _ => [0; 4],
        })
        .collect();
    let frame = gif::Frame::from_rgba_speed(width as u16, (bottom - top) as u16, &mut rgba, PALETTE_SPEED);
    gif::Frame { top: top as u16, dispose: gif::DisposalMethod::Keep, ..frame }
}
