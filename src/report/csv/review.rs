//! `review.csv`: a row for each lost game that has been reviewed. `changes.csv`: one for each that a change to the bot
//! would have avoided.

use serde::Serialize;

use super::defuse;
use crate::games::lightcycle::Direction;
use crate::report::analysis::review::{Cause, Diagnosis, Review};
use crate::run::Results;
use crate::{Outputs, Result};

pub const REVIEW: &str = "review.csv";
pub const CHANGES: &str = "changes.csv";
const CHANGES_HEADER: &str = "game,bot,map,seat,change,depth\n";
const HEADER: &str = "game,bot,cause,ply,played,better,proven\n";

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
    let [mut losses, mut changes] = [HEADER, CHANGES_HEADER]
        .map(|header| ::csv::WriterBuilder::new().has_headers(false).from_writer(Vec::from(header)));
    review.diagnoses(results, |loss, diagnosis| {
        let (bot, map) = (defuse(&results.plan.bots[loss.bot]), defuse(&results.plan.map(loss.series).name));
        losses.serialize((loss.number, &bot, DiagnosisCells::from(&diagnosis))).expect("the rows are alike");
        if let Some(change) = diagnosis.lesson.change {
            let row = (loss.number, bot, map, loss.seat.number(), change.name(), change.depth());
            changes.serialize(row).expect("the rows are alike");
        }
        Ok(())
    })?;
    outputs.write(REVIEW, losses.into_inner().expect("memory takes every write"))?;
    outputs.write(CHANGES, changes.into_inner().expect("memory takes every write"))
}
