//! What searches remember of positions.

use super::cells::Word;
use super::paths::PathTable;
use super::plain::Plain;
use super::position::Position;
use super::powered::Powered;
use super::search::Proof;
use super::table::{Table, Value};

/// A position is worth saving from this many nodes on, which take some tens of milliseconds.
const WORTH_SAVING: u32 = 1 << 17;

#[derive(Clone, Copy, Default)]
pub struct Known {
    pub proof: Proof,
    /// The nodes spent on it, and one for its estimate.
    pub work: u32,
}

impl Value for Known {
    #[inline(always)]
    fn work(&self) -> u32 {
        self.work
    }
}

pub type Saver<W> = Box<dyn Fn(&Position<W>, Known) + Send + Sync>;

/// All of it is true of any position with the same numbering of cells.
pub struct Tables<W: Word> {
    plain: Table<Plain<W>, Known>,
    powered: Table<Powered<W>, Known>,
    pub paths: PathTable<W>,
    /// Is given each costly position when it is proven, and before that whenever the work on it has doubled.
    pub saver: Option<Saver<W>>,
}

impl<W: Word> Tables<W> {
    pub fn new(max_bytes: usize) -> Self {
        let part = max_bytes / 16;
        Self { plain: Table::new(11 * part), powered: Table::new(4 * part), paths: Table::new(part), saver: None }
    }

    #[inline(always)]
    pub fn prefetch(&self, position: &Position<W>) {
        match position {
            Position::Plain(plain) => self.plain.prefetch(plain),
            Position::Powered(powered) => self.powered.prefetch(powered),
        }
    }

    #[inline(always)]
    pub fn get(&self, position: &Position<W>) -> Option<Known> {
        match position {
            Position::Plain(plain) => self.plain.get(plain),
            Position::Powered(powered) => self.powered.get(powered),
        }
    }

    #[cfg(test)]
    pub fn plain_positions(&self) -> Vec<Plain<W>> {
        self.plain.keys()
    }

    /// Notes that `nodes` more have led to `proof`.
    pub fn put(&self, position: &Position<W>, proof: Proof, nodes: u64) {
        let change = |known: &mut Known| {
            let before = known.work;
            // Another thread may have finished the proof meanwhile.
            if before == 0 || known.proof.result().is_none() {
                known.proof = proof;
            }
            known.work = before.saturating_add(nodes.try_into().unwrap_or(u32::MAX));
            (*known, known.work.leading_zeros() < before.leading_zeros())
        };
        let (known, has_doubled) = match position {
            Position::Plain(plain) => self.plain.update(plain, change),
            Position::Powered(powered) => self.powered.update(powered, change),
        };
        if known.work >= WORTH_SAVING
            && let Some(save) = self.saver.as_ref().filter(|_| has_doubled || proof.result().is_some())
        {
            save(position, known);
        }
    }
}
