//! The territories that a search has measured lately. A move seldom changes the other player's
//! territory, and different lines often leave the same one, so about four in ten recur.

use super::territory::{Detail, Territory};
use crate::games::lightcycle::board::{Bit, Board, Size};

/// The words of all keys together. More gain little, and leave the processor's cache.
const KEY_WORDS: usize = 1 << 14;

/// Whole keys are compared, so it never changes a result.
#[derive(Clone, Default)]
pub struct TerritoryCache {
    /// For each slot, the words of a territory's cells and of its front.
    keys: Vec<u64>,
    /// With the place of the head, and what was measured.
    territories: Vec<(u32, Territory)>,
}

impl TerritoryCache {
    /// The place for what is known of these `cells`, and whether it holds that. If not, the caller must fill it.
    #[inline(always)]
    pub(super) fn entry<S: Size>(
        &mut self,
        cells: &Board<S>,
        front: &Board<S>,
        head: Bit,
        detail: Detail,
    ) -> (&mut Territory, bool) {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let plane_words = S::EMPTY_PLANE.as_ref().len();
        let slots = KEY_WORDS / (4 * plane_words);
        if self.territories.len() != slots {
            self.clear(slots);
        }
        let asked = u32::from(detail.connectivity) + 2 * u32::from(detail.chambers) + 4 * u32::from(detail.distances);
        let head = 8 * (2 * head.index + head.plane) as u32 + asked;
        let mut hash = u64::from(head);
        for plane in &cells.0 {
            hash = plane.as_ref().iter().fold(hash, |hash, word| (hash.rotate_left(32) ^ word).wrapping_mul(ODD));
        }
        let slot = (hash >> (64 - slots.ilog2())) as usize;
        let (known_head, territory) = &mut self.territories[slot];
        let mut differences = u64::from(std::mem::replace(known_head, head) ^ head);
        let key = &mut self.keys[slot * 4 * plane_words..][..4 * plane_words];
        for (at, plane) in [&cells.0[0], &cells.0[1], &front.0[0], &front.0[1]].into_iter().enumerate() {
            for (known, &word) in key[at * plane_words..].iter_mut().zip(plane.as_ref()) {
                differences |= std::mem::replace(known, word) ^ word;
            }
        }
        (territory, differences == 0)
    }

    #[cold]
    fn clear(&mut self, slots: usize) {
        *self = Self { keys: vec![0; KEY_WORDS], territories: vec![(u32::MAX, Territory::default()); slots] };
    }
}
