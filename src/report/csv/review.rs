//! `review.csv`: a row for each lost game that has been reviewed.

use serde::Serialize;

use super::defuse;
use crate::games::lightcycle::Direction;
use crate::report::analysis::review::{Cause, Diagnosis, Review};
use crate::run::Results;
use crate::{Outputs, Result};

pub const REVIEW: &str = "review.csv";
const HEADER: [&str; 7] = ["game", "bot", "cause", "ply", "played", "better", "proven"];

/// The cells after `game` and `bot`.
#[derive(Serialize)]
pub struct DiagnosisCells {
    cause: Cause,
    ply: Option<u32>,
    played: Option<char>,
    better: Option<char>,
    proven: bool,
}

impl From<Diagnosis> for DiagnosisCells {
    fn from(Diagnosis { cause, losing_move, better, proven, .. }: Diagnosis) -> Self {
        let (ply, played) = losing_move.unzip();
        Self { cause, ply, played: played.map(Direction::letter), better: better.map(Direction::letter), proven }
    }
}

pub fn write_review(review: &Review, results: &Results, outputs: &Outputs<'_>) -> Result<()> {
    let path = outputs.folder().join(REVIEW);
    let fail = |cause: ::csv::Error| crate::Error::io("write", &path, &cause.into());
    let mut file = outputs.create(REVIEW)?;
    let mut writer = ::csv::WriterBuilder::new().has_headers(false).from_writer(&mut file);
    writer.write_record(HEADER).map_err(fail)?;
    review.diagnoses(results, |loss, diagnosis| {
        writer
            .serialize((loss.number, defuse(&results.plan.bots[loss.bot]), DiagnosisCells::from(diagnosis)))
            .map_err(fail)
    })?;
    writer.flush().map_err(|cause| fail(cause.into()))?;
    drop(writer);
    outputs.commit(file)
}
