//! `lab maps show`.

use std::path::PathBuf;

use crate::cli::{Exit, console};
use crate::engine::scene::Scene;
use crate::lab::{read_maps, stem};
use crate::report::{picture, terminal};
use crate::{Error, OutputFile, Replaces, Result};

/// Keeps an image within what a viewer can open.
const MOST_IN_AN_IMAGE: usize = 1000;

#[derive(clap::Args)]
pub struct Args {
    /// Files, folders, patterns or names of bundled maps
    #[arg(required = true, value_name = "MAP")]
    maps: Vec<String>,
    /// Draw to this .svg or .png file; several maps make a contact sheet
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Maps in a row of the contact sheet [default: enough for a square]
    #[arg(long, requires = "out", value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    columns: Option<u8>,
    /// Overwrite the image if it exists
    #[arg(long, requires = "out")]
    force: bool,
}

pub fn execute(args: &Args) -> Result<Exit> {
    let maps = read_maps(&args.maps).collect::<Result<Vec<_>>>()?;
    let Some(out) = &args.out else {
        let colour = console::wants_colour();
        let drawn: Vec<String> = maps.iter().map(|(name, map)| terminal::text(&map.scene(name), colour)).collect();
        say!("{}", drawn.join("\n\n"));
        return Ok(Exit::Done);
    };
    if maps.len() > MOST_IN_AN_IMAGE {
        return Err(Error::bad_input(format!("{} maps are too many for one image", maps.len()))
            .remedy(format!("name at most {MOST_IN_AN_IMAGE}")));
    }
    let (events, replaces) =
        (crate::cli::Threads::default().lab().events, if args.force { Replaces::Anything } else { Replaces::Nothing });
    let out = OutputFile::claim(out, replaces, &*events)?;

    let scenes: Vec<Scene> = maps.iter().map(|(name, map)| map.scene(stem(name))).collect();
    let image = match &scenes[..] {
        [scene] => picture::draw(scene),
        _ => picture::contact_sheet(&scenes, args.columns.map_or((scenes.len() - 1).isqrt() + 1, usize::from)),
    };
    image.write(out).map(|()| Exit::Done)
}
