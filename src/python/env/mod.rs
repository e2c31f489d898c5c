//! The games behind every Python environment.

mod batch;
mod episode;
mod history;
mod setup;

use std::sync::{Mutex, MutexGuard};

use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes};

use self::batch::{AnyBatch, Batch, Order};
use self::history::History;
use self::setup::Setup;
use super::player;
use super::work::with_lab;
use crate::engine::BuiltInGame;
use crate::engine::scene::{GridPicture, Ink, Picture, Scene, Square};
use crate::games::lightcycle::lightbike::Lightbike;
use crate::games::lightcycle::tron::Tron;
use crate::games::lightcycle::{Direction, GridGame};
use crate::jobs::positions::planes::Shape;
use crate::report::{picture, terminal};
use crate::{Error, Lab, Result, Spec};

const MOST_OBSERVATION_BYTES: usize = 1 << 30;

/// The planes, and six bytes of feedback for each game.
type Observed<'py> = (Bound<'py, PyByteArray>, Bound<'py, PyBytes>);

#[pyclass(frozen, module = "_tron_lab.native")]
pub struct Games {
    batch: Mutex<Box<dyn AnyBatch>>,
    count: usize,
    threads: usize,
}

fn new_batch<G: GridGame>(setup: Setup<G>, count: usize) -> Result<Box<dyn AnyBatch>> {
    let most = MOST_OBSERVATION_BYTES / setup.shape.bytes();
    if count > most {
        return Err(Error::bad_input(format!("the observations of {count} games would exceed the limit of 1 GB"))
            .remedy(format!("on these maps, keep num_envs to {most}")));
    }
    Ok(Batch::boxed(setup.into(), count))
}

/// With wall to the right of the board and below it, as in an observation.
fn padded(picture: Picture, Shape { height, width }: Shape) -> Picture {
    let Picture::Grid(board) = picture else { return picture };
    let mut squares = vec![Square::new('#', Ink::Wall); height * width];
    for (row, own) in squares.chunks_mut(width).zip(board.squares.chunks(board.width)) {
        row[..own.len()].copy_from_slice(own);
    }
    Picture::Grid(GridPicture { width, squares, ..board })
}

impl Games {
    /// Waiting for the lock while holding the GIL could wait for ever.
    fn batch(&self) -> Result<MutexGuard<'_, Box<dyn AnyBatch>>> {
        let busy = |_| Error::failed("the environment is in use by another thread").remedy("make one for each thread");
        self.batch.try_lock().map_err(busy)
    }

    fn advance<'py>(&self, py: Python<'py>, order: Order<'_>, given: usize) -> PyResult<Observed<'py>> {
        if given != self.count {
            let error = Error::bad_input(format!("{given} values were given for {} games", self.count));
            return Err(error.remedy("give one for each").into());
        }
        let (batch, mut feedback) = (&mut **self.batch()?, Vec::new());
        let planes = PyByteArray::new_with(py, self.count * batch.shape().bytes(), |planes| {
            feedback = if self.threads == 1 && batch.is_quick() {
                py.detach(|| batch.advance(order, planes, false))?
            } else {
                with_lab(py, self.threads, None, |lab| lab.install(|| batch.advance(order, planes, true)))?
            };
            Ok(())
        })?;
        Ok((planes, PyBytes::new(py, feedback.as_flattened())))
    }
}

#[pymethods]
impl Games {
    /// `toml` is a spec of Tron or lightbike.
    #[new]
    fn new(
        toml: &str,
        count: usize,
        threads: usize,
        seat: Option<i64>,
        renders: bool,
        listener: &Bound<'_, PyAny>,
    ) -> PyResult<Self> {
        let seat = seat.map(|seat| player("seat", seat)).transpose()?;
        let read = |lab: &Lab| {
            let experiment = lab.experiment(Spec::parse("environment", toml)?)?;
            if experiment.problem.name == Lightbike::NAME {
                new_batch(Setup::<Lightbike>::new(lab, &experiment, seat, renders)?, count)
            } else {
                new_batch(Setup::<Tron>::new(lab, &experiment, seat, renders)?, count)
            }
        };
        let batch = with_lab(listener.py(), 1, Some(listener), |lab| lab.install(|| read(lab)))?;
        Ok(Self { batch: Mutex::new(batch), count, threads })
    }

    /// The height and width of a plane.
    fn shape(&self) -> Result<(usize, usize)> {
        self.batch().map(|batch| (batch.shape().height, batch.shape().width))
    }

    fn reset<'py>(&self, py: Python<'py>, seeds: Vec<Option<u64>>) -> PyResult<Observed<'py>> {
        self.advance(py, Order::Reset(&seeds), seeds.len())
    }

    /// `actions` are from 0 to 3.
    fn step<'py>(&self, py: Python<'py>, actions: &[u8]) -> PyResult<Observed<'py>> {
        let moves: Vec<Direction> = actions.iter().map(|&action| Direction::ALL[usize::from(action & 3)]).collect();
        self.advance(py, Order::Step(&moves), moves.len())
    }

    fn saved(&self) -> Result<Vec<History>> {
        Ok(self.batch()?.saved())
    }

    fn resume<'py>(&self, py: Python<'py>, histories: Vec<History>) -> PyResult<Observed<'py>> {
        self.advance(py, Order::Resume(&histories), histories.len())
    }

    /// Another with the same maps and opponent, before its reset.
    fn blank(&self) -> Result<Self> {
        Ok(Self { batch: Mutex::new(self.batch()?.blank()), ..*self })
    }

    /// The first game as a player sees it, and who is to move.
    fn observe<'py>(&self, py: Python<'py>, number: i64) -> PyResult<(Observed<'py>, u8)> {
        let (batch, viewer) = (self.batch()?, player("player", number)?);
        let mut planes = vec![0; batch.shape().bytes()];
        let (feedback, to_move) = batch.observe(viewer, &mut planes)?;
        Ok(((PyByteArray::new(py, &planes), PyBytes::new(py, &feedback)), to_move.number()))
    }

    fn text(&self, index: usize) -> Result<String> {
        Ok(terminal::text(&self.batch()?.scene(index)?, false) + "\n")
    }

    /// The pixels as RGB, and how many are in a row. There is no caption, so all frames have one size.
    fn image<'py>(&self, py: Python<'py>, index: usize) -> Result<(Bound<'py, PyByteArray>, u32)> {
        let (scene, shape) = self.batch().and_then(|batch| Ok((batch.scene(index)?, batch.shape())))?;
        let scene = Scene { caption: String::new(), key: Vec::new(), picture: padded(scene.picture, shape) };
        let image = picture::draw(&scene);
        let pixels = py.detach(|| image.pixels(image.size, 1.0))?;
        let rgb: Vec<[u8; 3]> = pixels.pixels().iter().map(|at| [at.red(), at.green(), at.blue()]).collect();
        Ok((PyByteArray::new(py, rgb.as_flattened()), pixels.width()))
    }
}
