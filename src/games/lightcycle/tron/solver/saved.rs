//! `proofs.jsonl`, from which a long proof is resumed. It gets each costly position as the search learns of it, so a
//! solver that is killed loses only the cheap ones.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::cells::{Cells, Vertex, Word};
use super::memory::{Known, Tables};
use super::plain::Plain;
use super::position::Position;
use super::powered::{Cycle, Powered};
use super::search::Proof;
use crate::store::{LineFile, StoreKind};
use crate::{Error, Result};

const KIND: StoreKind = StoreKind {
    file: "proofs.jsonl",
    noun: "a file of proofs",
    busy: "another solver is saving to",
    format: 1,
    remedy: "choose another folder with --save",
};

#[derive(Serialize, Deserialize)]
struct Line {
    /// Names the numbering of cells.
    geometry: String,
    /// Each as the words of its two colours: the open cells, and with powerups also the barriers, traps, armor, speeds
    /// and bombs.
    sets: Vec<u128>,
    /// The two heads. With powerups they are in the players' order, and the rest of [`Powered`] follows.
    numbers: Vec<u8>,
    /// The costs of proving a win and a loss. One is 0 if that is proven.
    costs: [f32; 2],
    nodes: u32,
}

pub struct SavedProofs {
    folder: PathBuf,
    file: LineFile,
    /// The search cannot fail, so a failure to write waits here.
    failure: OnceLock<Error>,
}

impl SavedProofs {
    pub fn open(folder: &Path) -> Result<Arc<Self>> {
        crate::files::check_folder(folder)?;
        KIND.read_lines(folder, |_: serde::de::IgnoredAny| ())?;
        Ok(Arc::new(Self { folder: folder.to_owned(), file: LineFile::open(&KIND, folder)?, failure: OnceLock::new() }))
    }

    /// Gives `tables` what is saved for `geometry`, and saves what they learn from now on.
    pub(super) fn attach<W: Word>(self: &Arc<Self>, geometry: String, tables: &mut Tables<W>) -> Result<()> {
        KIND.read_lines(&self.folder, |line: Line| {
            if let Some(position) = line.position().filter(|_| line.geometry == geometry) {
                let more = line.nodes.saturating_sub(tables.get(&position).map_or(0, |known| known.work));
                let proof = Proof { win: line.costs[0], loss: line.costs[1] };
                tables.put(&position, proof.result().map_or(proof, |won| Proof::WON.for_parent(won)), more.into());
            }
        })?;
        let saved = self.clone();
        tables.saver = Some(Box::new(move |position, known| {
            if let Err(error) = saved.file.add(&Line::new(&geometry, position, known)) {
                saved.failure.get_or_init(|| error.remedy("make room and run it again: what was saved is kept"));
            }
        }));
        Ok(())
    }

    pub(super) fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }
}

impl Line {
    fn new<W: Word>(geometry: &str, position: &Position<W>, Known { proof, work }: Known) -> Self {
        let (sets, numbers) = match *position {
            Position::Plain(Plain { open, heads }) => (vec![open], vec![heads[0].0, heads[1].0]),
            Position::Powered(powered) => {
                let Powered { open, barriers, traps, armors, speeds, bombs, cycles: [one, two], .. } = powered;
                let numbers = [
                    [one.head.0, two.head.0],
                    [one.armor.into(), two.armor.into()],
                    [one.speed, two.speed],
                    [powered.mover, powered.placer],
                    [powered.barriers_due, powered.victim],
                ];
                (vec![open, barriers, traps, armors, speeds, bombs], numbers.concat())
            }
        };
        let sets = sets.iter().flat_map(|cells| cells.0.map(W::into)).collect();
        let costs = [proof.win, proof.loss].map(|cost| cost.min(f32::MAX));
        Self { geometry: geometry.into(), sets, numbers, costs, nodes: work }
    }

    fn position<W: Word>(&self) -> Option<Position<W>> {
        let set = |words: &[u128; 2]| Some(Cells([words[0].try_into().ok()?, words[1].try_into().ok()?]));
        let sets: Vec<Cells<W>> = self.sets.as_chunks().0.iter().map(set).collect::<Option<_>>()?;
        match (&sets[..], self.numbers.as_chunks().0) {
            (&[open], &[heads]) => Some(Position::Plain(Plain { open, heads: heads.map(Vertex) })),
            (
                &[open, barriers, traps, armors, speeds, bombs],
                &[heads, armor, speed, [mover, placer], [barriers_due, victim]],
            ) => {
                let cycles = [0, 1].map(|at| Cycle { head: Vertex(heads[at]), armor: armor[at] > 0, speed: speed[at] });
                let placed = Powered { open, barriers, traps, armors, speeds, bombs, cycles, ..Powered::default() };
                Some(Position::Powered(Powered { mover, placer, barriers_due, victim, ..placed }))
            }
            _ => None,
        }
    }
}
