//! Positions as CSV: the board as text, and the features.

use super::walk::{self, walk};
use crate::games::lightcycle::GridGame;
use crate::games::lightcycle::eval::features;
use crate::report::csv::defuse;
use crate::run::Results;
use crate::{Error, EventSink, PendingFile, Result};

pub const MARK: &[u8] = b"game,ply,bot,to_move,move,result,board,";
const COLUMNS: [&str; 7] = ["game", "ply", "bot", "to_move", "move", "result", "board"];

pub fn write<G: GridGame>(results: &Results, file: &mut PendingFile, events: &EventSink<'_>) -> Result<u64> {
    let path = file.path().to_owned();
    let fail = |cause: csv::Error| Error::io("write", &path, &cause.into());

    let mut table = csv::Writer::from_writer(file);
    table.write_record(COLUMNS.iter().chain(&features::NAMES)).map_err(fail)?;
    let rows = walk::<G>(results, events, |row| {
        let (bot, to_move) = (defuse(&results.plan.bots[row.bot]), G::to_move(row.state).number());
        let (board, features) = (row.state.rows().join("/"), walk::features::<G>(row.state));
        let cells = (row.game, row.ply, bot, to_move, row.played.letter(), row.result, defuse(&board), &features[..]);
        table.serialize(cells).map_err(fail)
    })?;
    table.flush().map_err(|cause| fail(cause.into()))?;
    Ok(rows)
}
