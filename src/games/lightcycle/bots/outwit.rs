//! Detects an opponent that is a shallow search on Voronoi, and exploits that search's mistakes
//! where sound play is not winning.

use crate::engine::Turn;
use crate::engine::search::{BestFirst, DepthSet, OpponentModel};
use crate::games::lightcycle::eval::{Evaluator, Term};
use crate::games::lightcycle::{Direction, GridGame, GridState, SearchPosition, Size, Status};
use crate::{Param, Params};

/// The most of a move's budget that may go into checking the opponent's last one.
const OBSERVATION_SHARE: f64 = 0.5;

#[derive(Clone)]
pub struct Outwit {
    suspected: DepthSet,
    trust: f32,
    below: f32,
    share: f64,
    voronoi: Evaluator,
    /// Searches against the opponent model, in a tree of its own.
    exploiting: BestFirst,
    /// Prefers staying in contact, since the opponent can only make mistakes until the players are separated.
    exploiting_eval: Evaluator,
    depths: DepthSet,
    /// The status when the game began, or the bot last moved.
    earlier: Option<Status>,
}

impl Outwit {
    pub fn params() -> Vec<Param> {
        let help = "Exploit an opponent whose moves all fit a Voronoi search of up to this many plies; 0 never";
        let float = |name, most, help| {
            Param::float(name, 0.0..=most, help).needs("outwit above 0", |bot| bot.int("outwit") > 0)
        };
        vec![
            Param::int("outwit", 0..=DepthSet::DEEPEST.into(), help).or(0),
            float("outwit_trust", 1.0, "outwit: the share of its coming moves that are expected to fit").or(0.95),
            float("outwit_below", 1.0, "outwit: only where sound play gives a lower chance of winning").or(0.4),
            float("outwit_share", 1.0, "outwit: the share of the budget that finds that chance").or(0.15),
            float("outwit_hope", 10.0, "outwit: the log-odds that it is worth to stay in contact").or(3.5),
        ]
    }

    /// `None` for a bot that does not outwit.
    pub fn new(params: &Params, eval: &Evaluator) -> Option<Self> {
        let suspected = DepthSet::up_to(params.get("outwit")?.as_int()? as u8);
        (!suspected.is_empty()).then(|| Self {
            suspected,
            trust: params.float("outwit_trust") as f32,
            below: params.float("outwit_below") as f32,
            share: params.float("outwit_share"),
            exploiting_eval: eval.with_contact_bonus(params.float("outwit_hope") as f32),
            voronoi: Evaluator::of(Term::Voronoi),
            exploiting: BestFirst::new(params),
            depths: suspected,
            earlier: None,
        })
    }

    pub fn begin(&mut self, status: Status) {
        self.exploiting.forget();
        (self.depths, self.earlier) = (self.suspected, Some(status));
    }

    pub fn choose<S: Size, G: GridGame>(
        &mut self,
        sound: &mut BestFirst,
        position: &SearchPosition<S, G>,
        eval: &mut Evaluator,
        turn: &mut Turn<'_>,
    ) -> Option<Direction> {
        self.observe::<S, G>(&position.grid, turn);
        let behind = !self.depths.is_empty()
            && turn.meter.lend(self.share, |meter| sound.think(position, eval, None, meter, turn.rng)) < self.below;
        let model = OpponentModel { depths: self.depths, eval: &mut self.voronoi, trust: self.trust };
        if behind {
            self.exploiting.choose(position, &mut self.exploiting_eval, Some(model), turn)
        } else {
            sound.choose(position, eval, None, turn)
        }
    }

    /// Drops the depths that the opponent's last move does not fit.
    pub(super) fn observe<S: Size, G: GridGame>(&mut self, grid: &GridState<S>, turn: &mut Turn<'_>) -> DepthSet {
        let earlier = self.earlier.replace(grid.status).filter(|_| !self.depths.is_empty());
        if let Some((before, played)) = earlier.and_then(|earlier| previous_position(grid, earlier)) {
            let model = OpponentModel { depths: self.depths, eval: &mut self.voronoi, trust: self.trust };
            let position = SearchPosition::<S, G>::new(&before);
            self.depths =
                turn.meter.lend(OBSERVATION_SHARE, |meter| model.depths_that_fit(&position, played, meter, turn.rng));
        }
        self.depths
    }
}

/// The position before the opponent's last move, and that move, if since `earlier` it has made one
/// plain step.
fn previous_position<S: Size>(grid: &GridState<S>, earlier: Status) -> Option<(GridState<S>, Direction)> {
    let (now, opponent) = (grid.status, grid.status.to_move.other());
    let (from, to) = (earlier.heads[opponent], now.heads[opponent]);
    let played = Direction::ALL.into_iter().find(|&direction| from.step::<S>(direction) == to)?;
    let plain =
        earlier.armor[opponent] == now.armor[opponent] && earlier.speed[opponent] == 0 && !grid.powerups.contains(to);
    plain.then(|| {
        let mut before = grid.clone();
        before.retreat(opponent, from);
        before.status.to_move = opponent;
        (before, played)
    })
}
