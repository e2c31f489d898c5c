//! Positions as NumPy's `.npz`: a zip archive with a `.npy` file for each array.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::planes::{self, Shape};
use super::walk::{self, Row, walk};
use crate::games::lightcycle::GridGame;
use crate::games::lightcycle::eval::features;
use crate::run::Results;
use crate::{Error, EventSink, PendingFile, Result, cancel};

/// The name of the first array.
pub const MARK: &[u8] = b"game.npy";

/// An array with a row for each position.
struct Column {
    name: &'static str,
    dtype: &'static str,
    /// The shape of a row.
    shape: &'static [usize],
    write: fn(&Row<'_>, &mut BufWriter<File>) -> io::Result<()>,
}

fn columns<G: GridGame>() -> [Column; 7] {
    let scalar = |name, dtype, write| Column { name, dtype, shape: &[], write };
    [
        scalar("game", "<i8", |row, file| file.write_all(&row.game.to_le_bytes())),
        scalar("ply", "<i4", |row, file| file.write_all(&row.ply.to_le_bytes())),
        scalar("bot", "<i2", |row, file| file.write_all(&(row.bot as u16).to_le_bytes())),
        scalar("to_move", "|i1", |row, file| file.write_all(&[G::to_move(row.state).number()])),
        scalar("move", "|i1", |row, file| file.write_all(&[row.played as u8])),
        scalar("result", "|i1", |row, file| file.write_all(&row.result.to_le_bytes())),
        Column {
            name: "features",
            dtype: "<f4",
            shape: &const { [features::NAMES.len()] },
            write: |row, file| file.write_all(walk::features::<G>(row.state).map(f32::to_le_bytes).as_flattened()),
        },
    ]
}

pub fn write<G: GridGame>(results: &Results, file: &mut PendingFile, events: &EventSink<'_>) -> Result<u64> {
    let path = &file.path().to_owned();
    let fail = |cause: io::Error| Error::io("write", path, &cause);

    // An array opens with its shape, and an archive takes one array at a time. So the small ones wait
    // in unnamed files while the first pass counts, and the second pass streams the planes.
    let folder = path.parent().unwrap_or(path).join(".");
    let with_file = |column| Ok((column, BufWriter::new(tempfile::tempfile_in(&folder)?)));
    let mut waiting = columns::<G>().into_iter().map(with_file).collect::<io::Result<Vec<_>>>().map_err(fail)?;
    let mut shape = Shape::default();
    let rows = walk::<G>(results, events, |row| {
        shape = shape.max(Shape::of(row.state));
        waiting.iter_mut().try_for_each(|(column, file)| (column.write)(row, file)).map_err(fail)
    })?;

    let mut archive = Archive(ZipWriter::new(file));
    let mut buffer = vec![0; 1 << 20];
    for (column, file) in waiting {
        archive.start(column.name, column.dtype, &[&[rows as usize], column.shape].concat()).map_err(fail)?;
        let mut file = file.into_inner().map_err(|cause| fail(cause.into_error()))?;
        file.rewind().map_err(fail)?;
        while let length @ 1.. = file.read(&mut buffer).map_err(fail)? {
            cancel::check()?;
            archive.0.write_all(&buffer[..length]).map_err(fail)?;
        }
    }
    archive.start("planes", "|u1", &[rows as usize, planes::NAMES.len(), shape.height, shape.width]).map_err(fail)?;
    buffer.resize(shape.bytes(), 0);
    walk::<G>(results, events, |row| {
        buffer.fill(0);
        planes::write(row.state, G::to_move(row.state), shape, &mut buffer);
        archive.0.write_all(&buffer).map_err(fail)
    })?;
    archive.names("bot_names", &results.plan.bots).map_err(fail)?;
    archive.names("feature_names", &features::NAMES).map_err(fail)?;
    archive.names("plane_names", &planes::NAMES).map_err(fail)?;
    archive.0.finish().map(|_| rows).map_err(|cause| fail(cause.into()))
}

struct Archive<'a>(ZipWriter<&'a mut PendingFile>);

impl Archive<'_> {
    /// Begins an array. Its values are to follow, row by row.
    fn start(&mut self, name: &str, dtype: &str, shape: &[usize]) -> io::Result<()> {
        const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
        /// Padded so that the values start at byte 128.
        const HEADER: usize = 118;
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
        self.0.start_file(format!("{name}.npy"), options.compression_level(Some(1)).large_file(true))?;
        let shape: String = shape.iter().map(|length| format!("{length},")).collect();
        let header = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({shape})}}");
        let header = format!("{header:width$}\n", width = HEADER - 1);
        self.0.write_all(&[MAGIC, &(HEADER as u16).to_le_bytes(), header.as_bytes()].concat())
    }

    fn names(&mut self, array: &str, names: &[impl AsRef<str>]) -> io::Result<()> {
        let width = names.iter().map(|name| name.as_ref().chars().count()).max().unwrap_or(1);
        self.start(array, &format!("<U{width}"), &[names.len()])?;
        let mut letters =
            names.iter().flat_map(|name| name.as_ref().chars().chain(std::iter::repeat('\0')).take(width));
        letters.try_for_each(|letter| self.0.write_all(&u32::from(letter).to_le_bytes()))
    }
}
