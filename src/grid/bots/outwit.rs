//! Watching whether the opponent is a shallow search on Voronoi, and playing against that search
//! where sound play is not winning.

use crate::base::catalog::Param;
use crate::base::params::Params;
use crate::grid::board::Size;
use crate::grid::direction::Direction;
use crate::grid::eval::{Evaluator, Term};
use crate::grid::field::{Field, Status};
use crate::grid::ride::{GridGame, Ride};
use crate::problem::bot::Turn;
use crate::search::{BestFirst, Horizons, Rival};

/// The most of a move's budget that may go into checking the opponent's last one.
const WATCH_SHARE: f64 = 0.5;

#[derive(Clone)]
pub struct Outwit {
    suspected: Horizons,
    trust: f32,
    below: f32,
    share: f64,
    voronoi: Evaluator,
    /// Its tree is grown against the model, and is kept apart from the sound one.
    wily: BestFirst,
    /// Beyond that tree the opponent goes on erring, which it can do only until the players are apart.
    hopeful: Evaluator,
    horizons: Horizons,
    /// When the game began, or the bot last moved.
    earlier: Option<Status>,
}

impl Outwit {
    pub fn params() -> Vec<Param> {
        let help = "Exploit an opponent whose moves all fit a Voronoi search of up to this many plies; 0 never";
        let share = |name, help| Param::float(name, 0.0..=1.0, help);
        vec![
            Param::int("outwit", 0..=Horizons::DEEPEST.into(), help).or(0),
            share("outwit_trust", "outwit: the share of its coming moves that are expected to fit").or(0.95),
            share("outwit_below", "outwit: only where sound play gives a lower chance of winning").or(0.4),
            share("outwit_share", "outwit: the share of the budget that finds that chance").or(0.15),
            Param::float("outwit_hope", 0.0..=10.0, "outwit: the log-odds that it is worth to stay in contact").or(3.5),
        ]
    }

    /// `None` for a bot that does not outwit.
    pub fn new(params: &Params, eval: &Evaluator) -> Option<Self> {
        let suspected = Horizons::up_to(params.get("outwit")?.as_int()? as u8);
        (!suspected.is_empty()).then(|| Self {
            suspected,
            trust: params.float("outwit_trust") as f32,
            below: params.float("outwit_below") as f32,
            share: params.float("outwit_share"),
            hopeful: eval.hopeful(params.float("outwit_hope") as f32),
            voronoi: Evaluator::of(Term::Voronoi),
            wily: BestFirst::new(params),
            horizons: suspected,
            earlier: None,
        })
    }

    pub fn begin(&mut self, status: Status) {
        self.wily.forget();
        (self.horizons, self.earlier) = (self.suspected, Some(status));
    }

    pub fn choose<S: Size, G: GridGame>(
        &mut self,
        sound: &mut BestFirst,
        ride: &Ride<S, G>,
        eval: &mut Evaluator,
        turn: &mut Turn<'_>,
    ) -> Option<Direction> {
        self.watch::<S, G>(&ride.field, turn);
        let behind = !self.horizons.is_empty()
            && turn.meter.lend(self.share, |meter| sound.think(ride, eval, None, meter, turn.rng)) < self.below;
        let rival = Rival { horizons: self.horizons, eval: &mut self.voronoi, trust: self.trust };
        if behind {
            self.wily.choose(ride, &mut self.hopeful, Some(rival), turn)
        } else {
            sound.choose(ride, eval, None, turn)
        }
    }

    /// Drops the horizons that the opponent's last move does not fit.
    pub(super) fn watch<S: Size, G: GridGame>(&mut self, field: &Field<S>, turn: &mut Turn<'_>) -> Horizons {
        let earlier = self.earlier.replace(field.status).filter(|_| !self.horizons.is_empty());
        if let Some((before, played)) = earlier.and_then(|earlier| taken_back(field, earlier)) {
            let rival = Rival { horizons: self.horizons, eval: &mut self.voronoi, trust: self.trust };
            let position = Ride::<S, G>::new(&before);
            self.horizons =
                turn.meter.lend(WATCH_SHARE, |meter| rival.after_seeing(&position, played, meter, turn.rng));
        }
        self.horizons
    }
}

/// The position before the opponent's last move, and that move, if since `earlier` it has made one
/// plain step.
fn taken_back<S: Size>(field: &Field<S>, earlier: Status) -> Option<(Field<S>, Direction)> {
    let (now, rival) = (field.status, field.status.to_move.other());
    let (from, to) = (earlier.heads[rival], now.heads[rival]);
    let played = Direction::ALL.into_iter().find(|&direction| from.step::<S>(direction) == to)?;
    let plain = earlier.armor[rival] == now.armor[rival] && earlier.speed[rival] == 0 && !field.powerups.contains(to);
    plain.then(|| {
        let mut before = field.clone();
        before.retreat(rival, from);
        before.status.to_move = rival;
        (before, played)
    })
}
