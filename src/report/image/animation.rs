//! Images as the frames of a GIF.

use std::io;
use std::path::Path;
use std::time::Duration;

use rayon::prelude::*;
use resvg::tiny_skia::Pixmap;

use super::Image;
use crate::{EventSink, OutputFile, Replaces, Result};

/// In hundredths of a second. Browsers play shorter delays slowly.
const SHORTEST_DELAY: u16 = 2;
const FINAL_DELAY: u16 = 200;
/// How coarsely a palette is fitted to a frame with over 256 colours, from 1 to 30.
const PALETTE_SPEED: i32 = 10;
/// Rendered in parallel, and held in memory together.
const FRAMES_AT_ONCE: usize = 16;

/// The file for an animation that a user asked for. The lab's own open with a blank palette, and then loop.
pub fn claim_gif<'a>(path: &Path, events: &'a EventSink<'a>) -> Result<OutputFile<'a>> {
    OutputFile::claim(path, Replaces::Marked(b"\x80\0\0\0\0\0\0\0\0!\xff\x0bNETSCAPE"), events)
}

/// Writes a looping animation that rests on its last frame.
pub fn write_gif(out: OutputFile<'_>, images: &[Image], delay: Duration) -> Result<()> {
    let size = [0, 1].map(|axis| images.iter().map(|image| image.size[axis].ceil()).fold(1.0, f64::max));
    let delay = u16::try_from(delay.as_millis() / 10).unwrap_or(u16::MAX).max(SHORTEST_DELAY);
    let (mut frames, mut shown) = (Vec::new(), None);
    for batch in images.chunks(FRAMES_AT_ONCE) {
        for pixels in batch.par_iter().map(|image| image.pixels(size, 1.0)).collect::<Result<Vec<_>>>()? {
            let mut frame = gif::Frame { delay, ..changes(&pixels, shown.as_ref()) };
            frame.make_lzw_pre_encoded();
            frames.push(frame);
            shown = Some(pixels);
        }
    }
    if let Some(last) = frames.last_mut() {
        last.delay = delay.max(FINAL_DELAY);
    }
    out.write_with(|file| {
        let written = gif::Encoder::new(&mut *file, size[0] as u16, size[1] as u16, &[]).and_then(|mut encoder| {
            encoder.set_repeat(gif::Repeat::Infinite)?;
            frames.iter().try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(frame))
        });
        written.map_err(|cause| file.error(&io::Error::other(cause)))
    })
}

/// The rows that differ from what is shown, transparent where they do not.
fn changes(pixels: &Pixmap, shown: Option<&Pixmap>) -> gif::Frame<'static> {
    let (width, new) = (pixels.width() as usize, pixels.data().as_chunks::<4>().0);
    let differs =
        |range: std::ops::Range<usize>| shown.is_none_or(|old| old.data().as_chunks().0[range.clone()] != new[range]);
    let mut rows = (0..pixels.height() as usize).filter(|row| differs(width * row..width * (row + 1)));
    let top = rows.next().unwrap_or(0);
    let bottom = rows.next_back().unwrap_or(top) + 1;
    let mut rgba: Vec<_> =
        (width * top..width * bottom).map(|at| if differs(at..at + 1) { new[at] } else { [0; 4] }).collect();
    let frame =
        gif::Frame::from_rgba_speed(width as u16, (bottom - top) as u16, rgba.as_flattened_mut(), PALETTE_SPEED);
    gif::Frame { top: top as u16, dispose: gif::DisposalMethod::Keep, ..frame }
}
