//! A Tron position, with what evaluates and solves it.

use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use super::player;
use super::work::with_lab;
use crate::engine::scene::PlayerNames;
use crate::engine::{BuiltInGame, Game, Player, ProblemInfo, StartText, Starts};
use crate::games::lightcycle::eval::model::{self, Model};
use crate::games::lightcycle::tron::Tron;
use crate::games::lightcycle::tron::rules::SPEED_MOVES;
use crate::games::lightcycle::tron::solver::{DEFAULT_MEGABYTES, Goal, Solver};
use crate::games::lightcycle::{Direction, Map, Simd, sized};
use crate::jobs::positions::{planes, walk};
use crate::report::picture;
use crate::spec::MapsReader;
use crate::{Error, Params, Result, Rng, Source, parse_time, tron};

#[pyclass(frozen, module = "_tron_lab.native")]
pub struct Position(tron::Position);

/// Text of several lines is the map itself, and any other names one.
fn map_source(text: &str) -> Result<Source> {
    if text.contains('\n') {
        return Ok(Source::new("board", text));
    }
    let mut found = MapsReader::new(&ProblemInfo::named(Tron::NAME, crate::games::registry())?, 0).find_argument(text);
    let several = || Error::bad_input(format!("{text:?} names several maps")).remedy("name just one");
    found.pop().filter(|_| found.is_empty()).ok_or_else(several)?
}

/// The text of each map, drawn above its index.
#[pyfunction]
pub fn contact_sheet(maps: Vec<String>) -> Result<String> {
    let scene = |(index, text): (usize, &String)| Ok(Map::read(&Source::new("map", text))?.scene(index.to_string()));
    Ok(picture::contact_sheet(&maps.iter().enumerate().map(scene).collect::<Result<Vec<_>>>()?, 5).svg())
}

impl Position {
    fn check_in_play(&self) -> Result<()> {
        match self.0.winner() {
            Some(winner) => Err(Error::bad_input(format!("the game is over: player {} has won", winner.number()))
                .remedy("look at winner first")),
            None => Ok(()),
        }
    }
}

#[pymethods]
impl Position {
    #[new]
    fn new(board: &str, to_move: i64, armor: [bool; 2], speed: [i64; 2], seed: u64) -> Result<Self> {
        let map = Tron.read_map(&map_source(board)?)?;
        let mut state = map.start(Starts::Map, &mut Rng::seeded(seed), &mut StartText::default());
        if !speed.iter().all(|speed| (0..=SPEED_MOVES.into()).contains(speed)) {
            return Err(Error::bad_input(format!("speed is {speed:?}"))
                .remedy(format!("give each player's extra moves, from 0 to {SPEED_MOVES}")));
        }
        let status = state.status_mut();
        (status.to_move, status.armor, status.speed) =
            (player("to_move", to_move)?, armor, speed.map(|left| left as u8));
        Ok(Self(tron::Position(state)))
    }

    fn board(&self) -> Vec<String> {
        self.0.0.rows()
    }

    fn to_move(&self) -> u8 {
        self.0.to_move().number()
    }

    fn winner(&self) -> Option<u8> {
        self.0.winner().map(Player::number)
    }

    /// The head, armor and speed of each.
    fn players(&self) -> [((usize, usize), bool, u8); 2] {
        Player::BOTH.map(|player| (self.0.head(player), self.0.has_armor(player), self.0.speed(player)))
    }

    fn safe_moves(&self) -> Vec<char> {
        self.0.safe_moves().map(Direction::letter).collect()
    }

    fn after(&self, letter: char) -> Result<Self> {
        self.check_in_play()?;
        Direction::read(&letter.to_string()).map(|(direction, _)| Self(self.0.after(direction)))
    }

    fn voronoi(&self, number: i64) -> Result<i32> {
        Ok(self.0.voronoi(player("player", number)?))
    }

    fn space(&self, number: i64) -> Result<i32> {
        Ok(self.0.space(player("player", number)?))
    }

    fn planes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        let shape = planes::Shape::of(&self.0.0);
        PyByteArray::new_with(py, shape.bytes(), |bytes| {
            planes::write(&self.0.0, self.0.to_move(), shape, bytes);
            Ok(())
        })
    }

    fn features(&self) -> Result<Vec<f32>> {
        self.check_in_play().map(|()| walk::features::<Tron>(&self.0.0).into())
    }

    fn value(&self, model: &str) -> Result<f32> {
        self.check_in_play()?;
        let (name, bytes) = model::read(&Params::default(), model)?;
        let mut model = Model::decode(&bytes).map_err(|error| error.context(&name))?;
        let (width, height) = (self.0.width(), self.0.height());
        if let Some((across, down)) = model.required_size().filter(|&size| size != (width, height)) {
            return Err(Error::bad_input(format!("{name} takes only {across}×{down} boards, not {width}×{height}"))
                .remedy("train a model on this size, or use \"tron\", which takes any"));
        }
        Ok(sized!(&self.0.0, grid => model.value(Simd::best(), grid, self.0.to_move())))
    }

    /// The line that `lab solve tron --json` prints.
    fn solve(&self, time: Option<&str>, any: bool, threads: usize, listener: &Bound<'_, PyAny>) -> PyResult<String> {
        self.check_in_play()?;
        let (time, goal) = (time.map(parse_time).transpose()?, if any { Goal::OneWin } else { Goal::EveryMove });
        with_lab(listener.py(), threads, Some(listener), |lab| {
            lab.install(|| Ok(lab.solve(&mut Solver::new(DEFAULT_MEGABYTES), &self.0.0, goal, time)?.to_json(goal)))
        })
    }

    fn svg(&self) -> String {
        picture::draw(&Tron::scene(&self.0.0, None, &PlayerNames::default())).svg()
    }
}
