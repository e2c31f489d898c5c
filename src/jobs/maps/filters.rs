//! What a map must meet to join a set, and the error when map after map does not.

use super::spacing::Spacing;
use super::{Band, Facts, MirrorTest, SelfPlay};
use crate::games::lightcycle::map::Map;
use crate::numbers::percent;
use crate::{Error, ErrorKind, Result};

/// After this many misses of one kind in a row, the request counts as out of reach.
const MOST_MEASURED_MISSES: usize = 100;
/// The same for those that cost little.
const MOST_QUICK_MISSES: usize = 2_000;

/// Why a map was turned down.
#[derive(Clone, Copy, PartialEq)]
enum Miss {
    NearCopy,
    MirrorRate,
    FirstMoverRate,
}

pub struct Filters<'a> {
    pub spacing: Option<Spacing>,
    pub mirror: MirrorTest,
    pub max_mirror_rate: Option<f64>,
    pub balance: Option<&'a (Band, SelfPlay)>,
}

impl Filters<'_> {
    /// The first of `candidates` that may be map number `index` of the set, with its facts.
    pub fn next(&mut self, index: usize, mut candidates: impl FnMut() -> Result<Map>) -> Result<(Map, Facts)> {
        // For each kind of miss, the figures at fault.
        let mut misses: [Vec<f64>; 3] = Default::default();
        loop {
            let rates = &misses[Miss::FirstMoverRate as usize];
            let map = candidates().map_err(|error| {
                // A small family can be used up by a band that no map meets.
                let is_used_up = error.kind == ErrorKind::BadInput && rates.len() >= MOST_MEASURED_MISSES;
                if is_used_up { self.refusal(Miss::FirstMoverRate, rates, index) } else { error }
            })?;
            let (miss, figure) = match self.judge(&map, index)? {
                Ok(facts) => {
                    self.spacing.iter_mut().for_each(|spacing| spacing.take(&map));
                    return Ok((map, facts));
                }
                Err(miss) => miss,
            };
            let most = if miss == Miss::MirrorRate { MOST_MEASURED_MISSES } else { MOST_QUICK_MISSES };
            let figures = &mut misses[miss as usize];
            figures.push(figure);
            if figures.len() == most {
                return Err(self.refusal(miss, figures, index));
            }
        }
    }

    pub fn min_distance(&self, map: &Map) -> usize {
        self.spacing.as_ref().map_or(0, |spacing| spacing.least(map))
    }

    /// A quick look, which keeps a search away from maps that it could not use.
    pub fn may_pass(&self, map: &Map) -> Result<bool> {
        Ok(self.spacing.as_ref().is_none_or(|spacing| spacing.has_room_for(map))
            && self.max_mirror_rate.map_or(Ok(true), |most| self.mirror.rough_rate(map).map(|rate| rate <= most))?)
    }

    /// The cheapest test comes first.
    fn judge(&self, map: &Map, index: usize) -> Result<Result<Facts, (Miss, f64)>> {
        if let Some(spacing) = self.spacing.as_ref().filter(|spacing| !spacing.has_room_for(map)) {
            return Ok(Err((Miss::NearCopy, spacing.least(map) as f64)));
        }
        let mut facts = Facts::of("", map);
        if let Some(most) = self.max_mirror_rate {
            let rate = *facts.mirror_rate.insert(self.mirror.confirmed_rate(map, most)?);
            if rate > most {
                return Ok(Err((Miss::MirrorRate, rate)));
            }
        }
        if let Some((band, self_play)) = self.balance {
            let (rate, is_balanced) = self_play.measure(map, *band)?;
            if !is_balanced {
                return Ok(Err((Miss::FirstMoverRate, rate.value)));
            }
            facts.set_first_mover(rate);
        }
        if facts.mirror_rate.is_none() && self.mirror.is_shown(map, index) {
            facts.mirror_rate = Some(self.mirror.rate(map)?);
        }
        Ok(Ok(facts))
    }

    fn refusal(&self, miss: Miss, figures: &[f64], found: usize) -> Error {
        let [lowest, highest] = [f64::min, f64::max]
            .map(|pick| percent((100.0 * figures.iter().copied().fold(figures[0], pick)).round() / 100.0));
        let last = figures[figures.len() - 1];
        let (fault, remedy) = match miss {
            Miss::NearCopy => (format!("differed in fewer than {last} cells from another"), "lower --min-distance"),
            Miss::MirrorRate => {
                (format!("had too high a mirror rate: from {lowest} to {highest}"), "raise --max-mirror-rate")
            }
            Miss::FirstMoverRate => {
                let band = self.balance.expect("it measured the rate").0;
                (format!("had a first-mover rate outside {band}: from {lowest} to {highest}"), "widen the band")
            }
        };
        let fewer = if found > 0 { format!("; --count {found} gives the maps before these") } else { String::new() };
        Error::bad_input(format!("{} maps in a row {fault}", figures.len()))
            .remedy(format!("{remedy}, or choose another family or size{fewer}"))
    }
}
