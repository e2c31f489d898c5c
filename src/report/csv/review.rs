//! `review.csv`: a row for each lost game that has been reviewed.

use std::path::Path;

use serde::Serialize;

use super::defuse;
use crate::base::{PendingFile, Result};
use crate::grid::Direction;
use crate::review::{Cause, Review, Verdict};
use crate::run::Results;

pub const REVIEW: &str = "review.csv";
const HEADER: [&str; 7] = ["game", "bot", "cause", "ply", "played", "better", "proven"];

/// The cells after `game` and `bot`.
#[derive(Serialize)]
pub struct VerdictCells {
    cause: Cause,
    ply: Option<u32>,
    played: Option<char>,
    better: Option<char>,
    proven: bool,
}

impl From<Verdict> for VerdictCells {
    fn from(Verdict { cause, losing_move, better, proven, .. }: Verdict) -> Self {
        let (ply, played) = losing_move.unzip();
        Self { cause, ply, played: played.map(Direction::letter), better: better.map(Direction::letter), proven }
    }
}

pub fn write_review(review: &Review, results: &Results, folder: &Path) -> Result<()> {
    let path = folder.join(REVIEW);
    let fail = |cause: ::csv::Error| crate::base::Error::io("write", &path, &cause.into());
    let mut file = PendingFile::create(&path)?;
    let mut writer = ::csv::WriterBuilder::new().has_headers(false).from_writer(&mut file);
    writer.write_record(HEADER).map_err(fail)?;
    review.verdicts(results, |loss, verdict| {
        writer.serialize((loss.number, defuse(&results.plan.bots[loss.bot]), VerdictCells::from(verdict))).map_err(fail)
    })?;
    writer.flush().map_err(|cause| fail(cause.into()))?;
    drop(writer);
    file.commit()
}
