//! A search with an evaluation as a bot, and what can replace that search: mirroring, the endgame, proofs and outwitting.

use super::baseline::CRASH_MOVE;
use super::endgame::PathPlanner;
use super::mirror;
use super::outwit::Outwit;
use super::proving::Proving;
use crate::engine::search::Searcher;
use crate::engine::{Bot, BotFactory, Fault, Player, Registry, Turn};
use crate::games::lightcycle::eval::model::Model;
use crate::games::lightcycle::eval::{Evaluator, Term, permanently_separated};
use crate::games::lightcycle::{
    AnyGridState, Direction, GridGame, GridState, PreparedMap, SearchPosition, Size, sized,
};
use crate::{Error, Param, Params, Result, Rng};

#[derive(Clone)]
pub struct Searching {
    searcher: Searcher,
    pub eval: Evaluator,
    endgame: Option<PathPlanner>,
    mirrors: bool,
    proving: Option<Proving>,
    outwit: Option<Outwit>,
    voronoi_above: Option<i32>,
    was_wide: bool,
}

impl Searching {
    pub fn params() -> Vec<Param> {
        vec![
            Param::flag("endgame", "Once the players are apart for good, look only for the longest path").or(false),
            Param::flag("mirror", "Take a sure win by mirroring the opponent when there is one").or(false),
            Proving::param(),
            Param::int("voronoi_above", 0..=16384, "Search on voronoi while a player can reach more cells than this"),
        ]
    }

    /// `kind` is a search or `champion`; for `load`, see [`Evaluator::new`].
    pub fn new<G: GridGame>(
        kind: &str,
        params: &Params,
        added: &Registry,
        load: &mut dyn FnMut(&str) -> Result<Model>,
    ) -> Result<Self> {
        let searcher = Searcher::new(if kind == "champion" { "best_first" } else { kind }, params);
        let searcher = searcher.ok_or_else(|| params.error("kind", format!("{kind} is not a search")))?;
        let eval = Evaluator::new::<G>(params, added, load)?;
        Ok(Self {
            searcher,
            endgame: params.flag("endgame").then(PathPlanner::default),
            mirrors: params.flag("mirror") && !G::SIMULTANEOUS,
            outwit: Outwit::new(params, &eval).filter(|_| !G::SIMULTANEOUS),
            proving: Proving::new(params),
            voronoi_above: params.get("voronoi_above").map(|_| params.int("voronoi_above") as i32),
            was_wide: false,
            eval,
        })
    }

    fn choose<S: Size, G: GridGame>(&mut self, grid: &GridState<S>, turn: &mut Turn<'_>) -> Option<Direction> {
        if let Some(mirror) = self.mirrors.then(|| mirror::find(grid)).flatten().filter(|mirror| mirror.wins) {
            return Some(mirror.direction);
        }
        if let Some(path) = self.endgame.as_mut().filter(|_| permanently_separated(self.eval.simd, grid)) {
            return path.next(grid, turn);
        }
        let proving = self.proving.as_mut().filter(|_| G::moves(grid).len() > 1);
        if let Some(direction) = proving.and_then(|proving| proving.winning_move(self.eval.simd, grid, turn)) {
            return Some(direction);
        }
        let position = SearchPosition::<S, G>::new(grid);
        if self.is_wide(grid) {
            return self.searcher.choose(&position, &mut Evaluator::of(Term::Voronoi), turn);
        }
        if let (Some(outwit), Searcher::BestFirst(search)) = (&mut self.outwit, &mut self.searcher) {
            return outwit.choose(search, &position, &mut self.eval, turn);
        }
        self.searcher.choose(&position, &mut self.eval, turn)
    }

    /// Whether the board is too large for its evaluation. The search forgets the other evaluation's scores.
    fn is_wide<S: Size>(&mut self, grid: &GridState<S>) -> bool {
        let reaches_more = |cells| {
            grid.free.count() > cells
                && grid.status.heads.iter().any(|&head| self.eval.simd.space(&grid.free, head) > cells)
        };
        let is_wide = self.voronoi_above.is_some_and(reaches_more);
        if std::mem::replace(&mut self.was_wide, is_wide) != is_wide {
            self.searcher.forget();
        }
        is_wide
    }
}

impl<G: GridGame> Bot<G> for Searching {
    fn begin(&mut self, state: &AnyGridState, _seat: Player, _rng: &mut Rng) {
        self.searcher.forget();
        self.endgame.iter_mut().for_each(PathPlanner::forget);
        self.proving.iter_mut().for_each(Proving::begin::<G>);
        self.outwit.iter_mut().for_each(|outwit| outwit.begin(*state.status()));
    }

    fn choose(&mut self, state: &AnyGridState, turn: &mut Turn<'_>) -> Result<Direction, Fault> {
        Ok(sized!(state, grid => Self::choose::<_, G>(self, grid, turn)).unwrap_or(CRASH_MOVE))
    }
}

impl<G: GridGame> BotFactory<G> for Searching {
    fn make(&self) -> Result<Box<dyn Bot<G>>> {
        Ok(Box::new(self.clone()))
    }

    fn accepts(&self, prepared: &PreparedMap) -> Result<()> {
        let (width, height) = (prepared.map.width(), prepared.map.height());
        match self.eval.required_size().filter(|&size| size != (width, height)) {
            Some((own_width, own_height)) => Err(Error::bad_input(format!(
                "its Q model takes only {own_width}×{own_height} maps, and this one is {width}×{height}"
            ))
            .remedy(format!("train a model on this size, or set model = {:?}, which takes any", G::VALUE_MODEL))),
            None => Ok(()),
        }
    }
}
