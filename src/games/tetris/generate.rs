//! Random piece sequences.

use super::MAX_PIECES;
use super::piece::Piece;
use crate::engine::Generator;
use crate::{Kind, Param, Params, Result, Rng};

pub fn families() -> Vec<Kind> {
    let pieces = || Param::int("pieces", 0..=MAX_PIECES as i64, "Length of the sequence").or(2000);
    let share = Param::float("share", 0.0..=1.0, "Chance that a piece is an S or a Z; 1 gives no others").or(0.9);
    vec![
        Kind::new("uniform", "Each piece is any of the seven", [pieces()]),
        Kind::new("bag", "The seven pieces in a shuffled order, again and again", [pieces()]),
        Kind::new("sz", "Mostly S and Z, which separates good solvers", [pieces(), share]),
    ]
}

pub struct SequenceGenerator {
    pieces: usize,
    family: Family,
}

enum Family {
    Uniform,
    Bag,
    Skewed { share: f64 },
}

impl SequenceGenerator {
    pub fn new(family: &str, options: &Params) -> Result<Self> {
        let family = match Kind::find(&families(), "family", family)?.name {
            "uniform" => Family::Uniform,
            "bag" => Family::Bag,
            _ => Family::Skewed { share: options.float("share") },
        };
        Ok(Self { pieces: options.count("pieces"), family })
    }
}

impl Generator<Vec<Piece>> for SequenceGenerator {
    fn draw(&self, rng: &mut Rng) -> Result<Vec<Piece>> {
        use Piece::{I, J, L, O, S, T, Z};
        let mut pieces = Vec::with_capacity(self.pieces);
        while pieces.len() < self.pieces {
            match self.family {
                Family::Uniform => pieces.extend(rng.pick(&Piece::ALL)),
                Family::Skewed { share } if rng.chance(share) => pieces.extend(rng.pick(&[S, Z])),
                Family::Skewed { .. } => pieces.extend(rng.pick(&[I, J, L, O, T])),
                Family::Bag => {
                    let mut bag = Piece::ALL;
                    rng.shuffle(&mut bag);
                    pieces.extend(bag);
                }
            }
        }
        pieces.truncate(self.pieces);
        Ok(pieces)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(family: Family, pieces: usize) -> Vec<Piece> {
        SequenceGenerator { pieces, family }.draw(&mut Rng::seeded(1)).unwrap()
    }

    #[test]
    fn every_bag_holds_each_piece_once() {
        let mut pieces = drawn(Family::Bag, 73);
        assert_eq!(pieces.len(), 73);
        assert_ne!(pieces[..7], pieces[7..14]);
        for bag in pieces.as_chunks_mut::<7>().0 {
            bag.sort();
            assert_eq!(*bag, Piece::ALL);
        }
    }

    #[test]
    fn the_share_of_s_and_z_is_the_one_asked_for() {
        let skew = |family| drawn(family, 7000).iter().filter(|piece| piece.is_skew()).count();
        assert_eq!(skew(Family::Skewed { share: 1.0 }), 7000);
        assert!(skew(Family::Skewed { share: 0.8 }).abs_diff(5600) < 150);
        assert!(skew(Family::Uniform).abs_diff(2000) < 150);
    }
}
