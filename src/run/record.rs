//! What is kept of a trial, and its compact form in the journal.

use super::answers::Answers;
use crate::engine::{Fault, Player};

/// A pair of games with the bots swapped, or one solved instance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trial<'a> {
    /// Within its series: the `pair` of `games.csv`.
    pub number: u32,
    /// The text of a map that was generated for it, else empty.
    pub map: &'a str,
    pub starts: &'a str,
    pub dealt: &'a str,
    pub first: GameRecord<'a>,
    /// A puzzle has none.
    pub second: Option<GameRecord<'a>>,
}

/// One game, or one answer to a puzzle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GameRecord<'a> {
    /// The bot's: player 1 in the first game of a pair, player 2 in the second.
    pub seat: Player,
    /// The bot's: 1, ½ or 0, or a puzzle's score.
    pub score: f64,
    /// With those of the opening.
    pub plies: u32,
    /// The fault that ended it.
    pub ending: Option<Fault>,
    /// The move text, or a puzzle's answer.
    pub moves: &'a str,
    pub bot: SideCounts,
    pub opponent: SideCounts,
    pub counters: Counters<'a>,
    pub answers: Answers<'a>,
}

/// What one side did in one game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SideCounts {
    pub nodes: u64,
    /// How often it was asked for a move.
    pub moves: u32,
    pub timeouts: u32,
    pub crashes: u32,
    pub illegal: u32,
}

/// One figure for each of the plan's counters, as little-endian bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counters<'a>(pub(super) &'a [[u8; 8]]);

impl<'a> Trial<'a> {
    pub fn records(&self) -> impl Iterator<Item = &GameRecord<'a>> {
        std::iter::once(&self.first).chain(&self.second)
    }

    /// The unit of the statistics: the mean of its scores.
    pub fn score(&self) -> f64 {
        self.second.as_ref().map_or(self.first.score, |second| f64::midpoint(self.first.score, second.score))
    }

    pub(super) fn encode(&self, out: &mut Vec<u8>) {
        for text in [self.map, self.starts, self.dealt] {
            put_bytes(out, text.as_bytes());
        }
        let has_answers = self.records().any(|record| !record.answers.is_empty());
        out.push(if self.second.is_some() { PAIRED } else { 0 } | if has_answers { WITH_ANSWERS } else { 0 });
        self.records().for_each(|record| record.encode(has_answers, out));
    }

    #[inline(always)]
    pub(super) fn decode(number: u32, input: &mut Reader<'a>) -> Option<Self> {
        let (map, starts, dealt) = (input.text()?, input.text()?, input.text()?);
        let flags = input.number()? as u8;
        let has_answers = flags & WITH_ANSWERS != 0;
        let first = GameRecord::decode(Player::One, has_answers, input)?;
        let second =
            if flags & PAIRED != 0 { Some(GameRecord::decode(Player::Two, has_answers, input)?) } else { None };
        Some(Self { number, map, starts, dealt, first, second })
    }
}

/// A trial's flags. Format 1 has only the first.
const PAIRED: u8 = 1;
const WITH_ANSWERS: u8 = 2;

/// The index of each is its code.
pub(super) const FAULT_CODES: [Option<Fault>; 4] =
    [None, Some(Fault::Timeout), Some(Fault::Crash), Some(Fault::Illegal)];

pub(super) fn fault_code(fault: Option<Fault>) -> u8 {
    FAULT_CODES.iter().position(|known| *known == fault).expect("every fault is listed") as u8
}

impl<'a> GameRecord<'a> {
    /// As `games.csv` spells it.
    pub fn ending_name(&self) -> &'static str {
        self.ending.map_or("normal", Fault::name)
    }

    fn encode(&self, with_answers: bool, out: &mut Vec<u8>) {
        // With its bytes reversed, a round score is a small number, which takes little room.
        put_number(out, self.score.to_bits().swap_bytes());
        put_number(out, self.plies.into());
        out.push(fault_code(self.ending));
        put_bytes(out, self.moves.as_bytes());
        for SideCounts { nodes, moves, timeouts, crashes, illegal } in [self.bot, self.opponent] {
            put_number(out, nodes);
            [moves, timeouts, crashes, illegal].into_iter().for_each(|count| put_number(out, count.into()));
        }
        put_bytes(out, self.counters.0.as_flattened());
        if with_answers {
            put_bytes(out, self.answers.0);
        }
    }

    #[inline(always)]
    fn decode(seat: Player, with_answers: bool, input: &mut Reader<'a>) -> Option<Self> {
        Some(Self {
            seat,
            score: f64::from_bits(input.number()?.swap_bytes()),
            plies: input.count()?,
            ending: *FAULT_CODES.get(input.count()? as usize)?,
            moves: input.text()?,
            bot: input.counts()?,
            opponent: input.counts()?,
            counters: Counters(input.bytes()?.as_chunks().0),
            answers: Answers(if with_answers { input.bytes()? } else { &[] }),
        })
    }
}

impl SideCounts {
    pub fn faults(self) -> u32 {
        self.timeouts + self.crashes + self.illegal
    }

    /// Counts an answer and the nodes it took. A late one becomes a timeout.
    #[inline(always)]
    pub(super) fn count_answer<T>(&mut self, answer: Result<T, Fault>, nodes: u64, late: bool) -> Result<T, Fault> {
        self.moves += 1;
        self.nodes += nodes;
        let answer = if late { Err(Fault::Timeout) } else { answer };
        answer.inspect_err(|fault| match fault {
            Fault::Timeout => self.timeouts += 1,
            Fault::Crash => self.crashes += 1,
            Fault::Illegal => self.illegal += 1,
        })
    }
}

impl Counters<'_> {
    #[inline]
    pub(super) fn encode(figures: &[f64]) -> Vec<[u8; 8]> {
        figures.iter().map(|figure| figure.to_le_bytes()).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = f64> {
        self.0.iter().copied().map(f64::from_le_bytes)
    }
}

/// LEB128: seven bits a byte, the lowest first.
#[inline]
pub(super) fn put_number(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

#[inline]
pub(super) fn put_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
    put_number(out, bytes.len() as u64);
    out.extend_from_slice(bytes);
}

/// The encoded trials that are still to be read.
pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    #[inline(always)]
    pub fn number(&mut self) -> Option<u64> {
        if let [byte @ ..0x80, rest @ ..] = self.0 {
            self.0 = rest;
            return Some((*byte).into());
        }
        self.long_number()
    }

    fn long_number(&mut self) -> Option<u64> {
        let (mut number, mut shift) = (0, 0);
        loop {
            let byte = *self.0.split_off_first()?;
            number |= u64::from(byte & 0x7f).checked_shl(shift)?;
            if byte < 0x80 {
                return Some(number);
            }
            shift += 7;
        }
    }

    #[inline(always)]
    pub fn count(&mut self) -> Option<u32> {
        self.number()?.try_into().ok()
    }

    #[inline(always)]
    fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.count()? as usize;
        self.0.split_off(..length)
    }

    #[inline(always)]
    pub fn text(&mut self) -> Option<&'a str> {
        let bytes = self.bytes()?;
        if bytes.is_ascii() {
            // SAFETY: ASCII is UTF-8. The full check is slow on short texts.
            return Some(unsafe { str::from_utf8_unchecked(bytes) });
        }
        str::from_utf8(bytes).ok()
    }

    #[inline(always)]
    fn counts(&mut self) -> Option<SideCounts> {
        let (nodes, moves) = (self.number()?, self.count()?);
        if let Some(rest) = self.0.strip_prefix(&[0; 3]) {
            self.0 = rest;
            return Some(SideCounts { nodes, moves, ..SideCounts::default() });
        }
        Some(SideCounts { nodes, moves, timeouts: self.count()?, crashes: self.count()?, illegal: self.count()? })
    }
}

#[cfg(test)]
impl Trial<'_> {
    /// A pair in which the bot scores `score` twice.
    pub(super) fn example(number: u32, score: f64) -> Self {
        let first = GameRecord {
            seat: Player::One,
            score,
            plies: 300,
            ending: Some(Fault::Crash),
            moves: "RU[3:2]L",
            bot: SideCounts { nodes: u64::MAX, moves: 150, timeouts: 1, crashes: 2, illegal: 3 },
            opponent: SideCounts::default(),
            counters: Counters(const { &[2.5f64.to_le_bytes()] }),
            answers: Answers(if number.is_multiple_of(2) { &[] } else { &[9, 4] }),
        };
        let second = Some(GameRecord { seat: Player::Two, ending: None, ..first });
        Self { number, map: "#é#\n", starts: "1:1;5:5", dealt: "", first, second }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trial_reads_back_as_written_and_a_cut_one_not_at_all() {
        for trial in [Trial::example(7, 0.5), Trial { second: None, ..Trial::example(8, -1234.567) }] {
            let mut bytes = Vec::new();
            trial.encode(&mut bytes);
            assert_eq!(Trial::decode(trial.number, &mut Reader(&bytes)), Some(trial));
            assert!((0..bytes.len()).all(|length| Trial::decode(7, &mut Reader(&bytes[..length])).is_none()));
        }
    }
}
