//! A review's diagnosis on one game, in words and as arrows on the board.

use crate::engine::scene::{Ink, Mark};
use crate::games::lightcycle::picture::word;
use crate::report::analysis::review::{Cause, Diagnosis};
use crate::run::replay::Recording;

/// The colour of the better move: green, which no player has.
const BETTER: Ink = Ink::Item(1);

/// Marks the losing move of `recording`, if there is one, and returns sentences on why the game was lost.
pub fn explain(recording: &mut Recording, diagnosis: Diagnosis) -> String {
    let (name, proven) = (&recording.players[diagnosis.loser], diagnosis.proven);
    let sure = if proven { "Proven." } else { "Not proven." };
    let Some((ply, played)) = diagnosis.losing_move else {
        return match diagnosis.cause {
            Cause::LostStart if proven => format!("Lost start: {name} never had a winning move. {sure}"),
            Cause::LostStart => format!("Lost start: {name} seems never to have had a winning move. {sure}"),
            _ if diagnosis.by_chance => "No blunder: the game turned on where the barriers of a trap fell.".into(),
            _ => "The review did not find why this game was lost.".into(),
        };
    };
    let what = match diagnosis.cause {
        Cause::Fault => format!("Fault at ply {ply}: {name} gives no usable move, and is moved {}", word(played)),
        _ => format!("Blunder at ply {ply}: {name} moves {}", word(played)),
    };
    let instead = match diagnosis.better.map(word) {
        Some(better) if proven => format!(" and loses, where {better} wins"),
        Some(better) => format!(", where {better} looks better"),
        None => String::new(),
    };
    let text = format!("{what}{instead}. {sure}");
    let arrows =
        [(played, Ink::Piece(diagnosis.loser))].into_iter().chain(diagnosis.better.map(|better| (better, BETTER)));
    let arrows = arrows.map(|(direction, ink)| (direction as usize, ink)).collect();
    recording.mark = Some(Mark { ply: ply as usize, text: text.clone(), player: diagnosis.loser, arrows });
    text
}
