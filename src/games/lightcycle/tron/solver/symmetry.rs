//! Symmetries of the cells that the players can still reach.

use super::cells::{Vertex, Word};
use super::geometry::{Geometry, Set};
use crate::games::lightcycle::map::{INVOLUTIONS, Involution};

/// The image of `cell` under the motion that turns steps by `turn` and takes `from` to `to`.
#[inline(always)]
fn image<G: Geometry>(geometry: &G, turn: Involution, [from, to]: [Vertex; 2], cell: Vertex) -> Option<Vertex> {
    let (from, to, cell) = (geometry.coord(from), geometry.coord(to), geometry.coord(cell));
    let (down, right) = turn((cell.0 - from.0, cell.1 - from.1));
    geometry.vertex((to.0 + down, to.1 + right))
}

/// Whether the player who moves second wins by mirroring: a symmetry of `open` swaps the heads and
/// leaves no cell in place, so every move has a safe answer.
#[inline(always)]
pub fn mirror_wins<G: Geometry>(geometry: &G, open: Set<G>, heads: [Vertex; 2]) -> bool {
    open.count() % 2 == 0
        && geometry.exits(open, heads[0]).count() == geometry.exits(open, heads[1]).count()
        && INVOLUTIONS.into_iter().any(|turn| {
            let image = |cell| image(geometry, turn, heads, cell);
            image(heads[1]) == Some(heads[0])
                && open.iter().all(|cell| image(cell).is_some_and(|image| image != cell && open.contains(image)))
        })
}

/// Whether a reflection of `open` that leaves both heads in place swaps the cells `one` and `other`,
/// which makes the moves to them equally good.
#[inline(always)]
pub fn are_twins<G: Geometry>(geometry: &G, open: Set<G>, heads: [Vertex; 2], one: Vertex, other: Vertex) -> bool {
    INVOLUTIONS[1..].iter().any(|&turn| {
        let image = |cell| image(geometry, turn, [heads[0]; 2], cell);
        image(heads[1]) == Some(heads[1])
            && image(one) == Some(other)
            && open.iter().all(|cell| image(cell).is_some_and(|image| open.contains(image)))
    })
}
