//! The evidence that is kept of a game beside its moves: each answer of an outside bot, and each fault of any bot.

use std::time::Duration;

use super::record::{FAULT_CODES, Reader, fault_code, put_bytes, put_number};
use crate::engine::{Fault, MoveTime, Player, Turn};
use crate::outside;

/// Among an answer's flags.
const WITH_ERROR: u8 = 1 << 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer {
    /// The moves made before it.
    pub ply: u32,
    pub seat: Player,
    pub fault: Option<Fault>,
    /// To the microsecond. There is none if the bot could not be started.
    pub time: Option<MoveTime>,
}

/// Those of one game, encoded.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Answers<'a>(pub(super) &'a [u8]);

impl Answer {
    /// Adds the one that has ended `turn` to `out`, if it is of those that are kept.
    #[inline(always)]
    pub(super) fn keep(turn: &Turn<'_>, ply: u32, seat: Player, fault: Option<Fault>, out: &mut Vec<u8>) {
        if fault.is_some() || turn.took.is_some() {
            Self { ply, seat, fault, time: turn.took.or_else(|| turn.meter.time()) }.encode(out);
        }
    }

    #[cold]
    fn encode(self, out: &mut Vec<u8>) {
        let error = self.fault.and_then(|_| outside::keep_fault(Some((self.seat.number(), self.ply))));
        let flags =
            fault_code(self.fault) << 2 | u8::from(self.time.is_some()) << 1 | u8::from(self.seat == Player::Two);
        put_number(out, self.ply.into());
        out.push(if error.is_some() { flags | WITH_ERROR } else { flags });
        if let Some(error) = error {
            put_bytes(out, error.as_bytes());
        }
        for time in self.time.into_iter().flat_map(|time| [time.wall, time.cpu]) {
            put_number(out, time.as_micros() as u64);
        }
    }

    fn decode<'a>(input: &mut Reader<'a>) -> Option<(Self, &'a str)> {
        let (ply, flags) = (input.count()?, input.count()? as usize);
        let error = if flags as u8 & WITH_ERROR == 0 { "" } else { input.text()? };
        let mut read = || input.number().map(Duration::from_micros);
        let time = if flags & 2 == 0 { None } else { Some(MoveTime { wall: read()?, cpu: read()? }) };
        Some((Self { ply, seat: Player::BOTH[flags & 1], fault: FAULT_CODES[flags >> 2 & 3], time }, error))
    }
}

impl Answers<'_> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// In the order of play.
    pub fn iter(&self) -> impl Iterator<Item = Answer> {
        self.with_errors().map(|(answer, _)| answer)
    }

    /// With what went wrong, in one line, for the faults of outside bots.
    pub fn with_errors(&self) -> impl Iterator<Item = (Answer, &str)> {
        let mut input = Reader(self.0);
        std::iter::from_fn(move || Answer::decode(&mut input))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_read_back_as_written() {
        let time = Some(MoveTime { wall: Duration::from_secs(9000), cpu: Duration::from_micros(3) });
        let answers = [
            Answer { ply: 0, seat: Player::One, fault: None, time },
            Answer { ply: 300, seat: Player::Two, fault: Some(Fault::Illegal), time: None },
            Answer { ply: 301, seat: Player::Two, fault: Some(Fault::Timeout), time },
        ];
        let mut bytes = Vec::new();
        answers.iter().for_each(|answer| answer.encode(&mut bytes));
        assert_eq!(Answers(&bytes).iter().collect::<Vec<_>>(), answers);
    }
}
