//! `review.csv`: a row for each lost game that has been reviewed. `changes.csv`: one for each that a change to the bot
//! would have avoided.

use serde::Serialize;

use super::defuse;
use crate::games::lightcycle::Direction;
use crate::report::analysis::review::{Cause, Diagnosis, Loss, Review};
use crate::run::Results;
use crate::{Outputs, Result};

pub const REVIEW: &str = "review.csv";
pub const CHANGES: &str = "changes.csv";
const CHANGES_HEADER: [&str; 6] = ["game", "bot", "map", "seat", "change", "depth"];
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

impl From<&Diagnosis> for DiagnosisCells {
    fn from(&Diagnosis { cause, losing_move, better, proven, .. }: &Diagnosis) -> Self {
        let (ply, played) = losing_move.unzip();
        Self { cause, ply, played: played.map(Direction::letter), better: better.map(Direction::letter), proven }
    }
}

pub fn write_review(review: &Review, results: &Results, outputs: &Outputs<'_>) -> Result<()> {
    let plan = &results.plan;
    write(review, results, outputs, (REVIEW, &HEADER), |loss, diagnosis| {
        Some((loss.number, defuse(&plan.bots[loss.bot]), DiagnosisCells::from(diagnosis)))
    })?;
    write(review, results, outputs, (CHANGES, &CHANGES_HEADER), |loss, diagnosis| {
        let (bot, map, change) = (&plan.bots[loss.bot], &plan.map(loss.series).name, diagnosis.lesson.change?);
        Some((loss.number, defuse(bot), defuse(map), loss.seat.number(), change.name(), change.depth()))
    })
}

fn write<T: Serialize>(
    review: &Review,
    results: &Results,
    outputs: &Outputs<'_>,
    (name, header): (&str, &[&str]),
    row: impl Fn(&Loss, &Diagnosis) -> Option<T>,
) -> Result<()> {
    let path = outputs.folder().join(name);
    let fail = |cause: ::csv::Error| crate::Error::io("write", &path, &cause.into());
    let mut file = outputs.create(name)?;
    let mut writer = ::csv::WriterBuilder::new().has_headers(false).from_writer(&mut file);
    writer.write_record(header).map_err(fail)?;
    review.diagnoses(results, |loss, diagnosis| {
        row(loss, &diagnosis).map_or(Ok(()), |row| writer.serialize(row).map_err(fail))
    })?;
    writer.flush().map_err(|cause| fail(cause.into()))?;
    drop(writer);
    outputs.commit(file)
}
