//! A review's diagnosis on one game, in words and as arrows on the board.

use crate::engine::Game;
use crate::engine::scene::{Ink, Mark, Picture, PlayerNames, Scene};
use crate::games::lightcycle::picture::word;
use crate::games::lightcycle::tron::Tron;
use crate::games::lightcycle::{AnyGridState, Direction, GridGame, sized};
use crate::report::analysis::review::finding::Change;
use crate::report::analysis::review::{Cause, Diagnosis};
use crate::run::replay::Recording;
use crate::{Result, Source, numbers};

/// The colour of the better move: green, which no player has.
const BETTER: Ink = Ink::Item(1);

/// Marks the losing move of `recording`, if there is one, and returns sentences on why the game was lost.
pub fn explain(recording: &mut Recording, diagnosis: &Diagnosis) -> String {
    let (name, proven) = (&recording.players[diagnosis.loser], diagnosis.proven);
    let mut sure = String::from(if proven { "Proven." } else { "Not proven." });
    sure.extend(diagnosis.lesson.change.map(|change| match diagnosis.lesson.mirror_ply {
        Some(ply) if change == Change::Mirror => format!(" Mirroring the opponent from ply {ply} on would have won."),
        _ if diagnosis.theme.is_none() => {
            " Filling its room better would still have won, as the opponent left cells.".into()
        }
        _ => format!(" To avoid it: {}.", advice(change)),
    }));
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

/// What to do, for the middle of a sentence.
pub fn advice(change: Change) -> String {
    match change {
        Change::SafeMoves => "never crash while there is a safe move".into(),
        Change::Mirror => "mirror the opponent's moves where the board is symmetric".into(),
        Change::Fill => "once the players are separated, fill the room by the longest path".into(),
        Change::Armor => "use and value armor, which breaks through one barrier".into(),
        Change::Speed => "foresee and value speed boosts, which give 4 extra moves".into(),
        Change::Territory => "score a move by territory: the cells that it reaches first, less the opponent's".into(),
        Change::Depth(plies) => format!("search deeper, to a depth of {plies} plies"),
        Change::Edges => "score a territory by the edges between its free cells".into(),
        Change::Chambers => "score a territory by the chambers that one path can fill".into(),
    }
}

/// The game as it goes on after the better move, with a title.
pub fn better_line(recording: &Recording, diagnosis: &Diagnosis) -> Result<Option<(String, Recording)>> {
    let Diagnosis { losing_move: Some((ply, _)), better: Some(better), loser, ref lesson, .. } = *diagnosis else {
        return Ok(None);
    };
    if lesson.line.is_empty() {
        return Ok(None);
    }
    let (before, arrows) = (recording.until(ply as usize)?, vec![(better as usize, BETTER)]);
    let moves = Source::new(before.moves.name(), &[before.moves.text(), &lesson.line].concat());
    let mark =
        Some(Mark { ply: ply as usize, text: format!("Here it moves {}.", word(better)), player: loser, arrows });
    let title = format!("With {} at ply {ply}", word(better));
    Ok(Some((title, Recording { moves, mark, faults: Vec::new(), forfeit: None, ..before })))
}

/// `scene`, which is of `position`, with an arrow for a move and the territories after it. Its caption counts those.
pub fn with_move(position: &AnyGridState, scene: &Scene, names: &PlayerNames, mv: Direction, is_better: bool) -> Scene {
    let (player, mut next) = (Tron::to_move(position), position.clone());
    sized!(&mut next, grid => { Tron::make(grid, mv); });
    let arrows = vec![(mv as usize, if is_better { BETTER } else { Ink::Piece(player) })];
    let mut marked = Mark { ply: 0, text: String::new(), player, arrows }.on(scene);
    if let (Picture::Grid(grid), Picture::Grid(after)) = (&mut marked.picture, Tron::scene(&next, None, names).picture)
    {
        grid.squares.iter_mut().zip(after.squares).for_each(|(square, after)| square.owner = after.owner);
        let ([own, other], mv) =
            ([player, player.other()].map(|it| grid.territory().unwrap_or_default()[it]), word(mv));
        let (own, name, opponent) = (numbers::counted(own as u64, "cell"), &names[player], &names[player.other()]);
        marked.caption = match Tron::result(&next) {
            Some(_) => format!("Moving {mv} is a crash."),
            None => format!("After moving {mv}: {own} for {name}, {other} for {opponent}."),
        };
    }
    marked
}
