//! A map's row in `manifest.csv` and in `lab maps check --csv`.

use serde::Serialize;

use crate::Digest;
use crate::games::lightcycle::generate::SymmetryGroup;
use crate::games::lightcycle::map::Map;
use crate::report::csv::defuse;
use crate::stats::Estimate;

/// A map's row of `manifest.csv`. What was not measured is `None`.
#[derive(Clone, Debug, Default, Serialize)]
#[expect(missing_docs, reason = "the fields are the columns, which docs/reference/maps.md explains")]
pub struct Facts {
    pub name: String,
    pub(crate) hash: Digest,
    pub family: String,
    pub size: String,
    pub symmetry: &'static str,
    pub free_cells: usize,
    pub start_distance: Option<u16>,
    pub chokepoints: usize,
    pub powerups: usize,
    pub mirror_win: bool,
    pub first_mover_rate: Option<f64>,
    pub first_mover_low: Option<f64>,
    pub first_mover_high: Option<f64>,
    pub mirror_rate: Option<f64>,
    pub book_starts: Option<usize>,
    pub worth: Option<f64>,
    pub win_rate: Option<f64>,
    pub win_rate_low: Option<f64>,
    pub win_rate_high: Option<f64>,
    pub family_win_rate: Option<f64>,
}

impl Facts {
    pub(crate) fn of(name: &str, map: &Map) -> Self {
        let topology = map.topology();
        Self {
            name: defuse(name).into_owned(),
            hash: Digest::of(map.text()),
            size: format!("{}x{}", map.width(), map.height()),
            symmetry: SymmetryGroup::of(map).map_or("none", |group| group.name),
            free_cells: topology.free_cells,
            start_distance: topology.start_distance,
            chokepoints: topology.chokepoints,
            powerups: topology.powerups,
            mirror_win: map.mirror_win(),
            ..Self::default()
        }
    }

    pub(crate) fn set_first_mover(&mut self, rate: Estimate) {
        [self.first_mover_rate, self.first_mover_low, self.first_mover_high] =
            [rate.value, rate.low, rate.high].map(Self::rounded);
    }

    /// A measured figure, to four decimals.
    pub(super) fn rounded(figure: f64) -> Option<f64> {
        Some((figure * 1e4).round() / 1e4)
    }

    /// The name, and below it a line for each figure that was measured.
    pub(super) fn caption(&self) -> String {
        let whole = |rate: f64| format!("{:.0}%", 100.0 * rate);
        let with_interval = |rate: Option<f64>, low: Option<f64>, high: Option<f64>| {
            Some(format!("{} ({:.0} to {:.0})", whole(rate?), 100.0 * low?, 100.0 * high?))
        };
        let lines = [
            Some(self.name.clone()),
            with_interval(self.win_rate, self.win_rate_low, self.win_rate_high).map(|rate| format!("win rate {rate}")),
            self.worth.zip(self.book_starts).map(|(worth, starts)| format!("worth {worth:.1}×, {starts} starts")),
            with_interval(self.first_mover_rate, self.first_mover_low, self.first_mover_high)
                .map(|rate| format!("first mover {rate}")),
            self.mirror_rate.map(|rate| format!("mirror {}", whole(rate))),
        ];
        lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
    }
}
