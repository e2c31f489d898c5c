//! The cause of a loss: what its moves show, joined with what the journal says of the loser's faults.

use serde::Serialize;

use super::Loss;
use super::finding::{Change, Finding, Lesson, Mistake, Reason};
use crate::engine::{Game, Player};
use crate::games::lightcycle::Direction;
use crate::games::lightcycle::tron::Tron;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Blunder,
    LostStart,
    /// The losing move was made for a bot that was late, crashed or gave an illegal answer.
    Fault,
    Unknown,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnosis {
    pub loser: Player,
    pub cause: Cause,
    /// The ply of the losing move, and the move.
    pub losing_move: Option<(u32, Direction)>,
    pub better: Option<Direction>,
    pub proven: bool,
    /// Whether the cause is unknown because a trap decided.
    pub by_chance: bool,
    /// Its `change` takes mirroring in, and leaves out what only a fault kept the bot from doing.
    pub lesson: Lesson,
    /// That change, if it bears on the losing move itself, and not on another part of the game.
    pub theme: Option<Change>,
}

impl Diagnosis {
    pub(super) fn new(loss: &Loss, finding: &Finding) -> Self {
        let (found, mut lesson) = (Self::of_moves(loss, finding), finding.lesson.clone().unwrap_or_default());
        let mirror = lesson.mirror_ply.filter(|ply| !loss.fault_plies.contains(ply)).map(|_| Change::Mirror);
        lesson.change = mirror.into_iter().chain(lesson.change).min().filter(|_| found.cause != Cause::Fault);
        let theme = lesson.change.filter(|change| match (change, finding.reason) {
            (Change::Mirror, Reason::Mistake(mistake)) => lesson.mirror_ply == Some(mistake.ply),
            (Change::Fill, Reason::Mistake(mistake)) => mistake.separated,
            (_, reason) => matches!(reason, Reason::Mistake(_)),
        });
        Self { lesson, theme, ..found }
    }

    fn of_moves(loss: &Loss, finding: &Finding) -> Self {
        let (last_ply, proven) = (loss.plies.saturating_sub(1), finding.proven);
        let mistake = if let Reason::Mistake(mistake) = finding.reason { Some(mistake) } else { None };
        let found = Self {
            loser: loss.seat,
            cause: Cause::Unknown,
            losing_move: mistake.map(|mistake| (mistake.ply, mistake.played)),
            better: mistake.map(|mistake| mistake.better),
            proven,
            by_chance: false,
            lesson: Lesson::default(),
            theme: None,
        };
        let ends_in_fault = loss.ending.is_some();
        // A bot that failed in a position not known to be lost has more to gain from that news than from a guess.
        if ends_in_fault && finding.lost_from > last_ply && mistake.is_none_or(|mistake| mistake.ply != last_ply) {
            let losing_move = Tron::fault_move().map(|played| (last_ply, played));
            return Self { cause: Cause::Fault, losing_move, better: None, proven: false, ..found };
        }
        match finding.reason {
            Reason::Mistake(mistake) => match was_fault(loss, finding, mistake) {
                Some(false) => Self { cause: Cause::Blunder, ..found },
                known => Self { cause: Cause::Fault, proven: proven && known.is_some(), ..found },
            },
            Reason::LostStart => Self { cause: Cause::LostStart, ..found },
            Reason::Chance => Self { by_chance: true, ..found },
            Reason::Unknown => found,
        }
    }
}

/// An old journal only counts a game's faults, and says whether the last move was one. `None` if that leaves it open.
fn was_fault(loss: &Loss, finding: &Finding, mistake: Mistake) -> Option<bool> {
    if loss.fault_plies.len() == loss.faults as usize {
        Some(loss.fault_plies.contains(&mistake.ply))
    } else if mistake.ply + 1 == loss.plies {
        Some(loss.ending.is_some())
    } else if Some(mistake.played) != Tron::fault_move() || loss.faults == u32::from(loss.ending.is_some()) {
        Some(false)
    } else {
        (loss.faults == finding.possible_faults).then_some(true)
    }
}
