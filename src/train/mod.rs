//! Jobs that play games to make a model. At node or depth budgets the files they write are the
//! same for any number of threads.

mod checkpoint;
mod course;
mod curve;
mod episode;
mod fit;
mod policy;
mod q;
mod resignation;
mod targets;

use std::path::Path;

pub use curve::Point;

use crate::base::error::{Error, Result};
use crate::games::lightbike::Lightbike;
use crate::games::tron::Tron;
use crate::grid::game::GridGame;
use crate::problem::game::Game;
use crate::spec::Table;

pub const MODEL_FILE: &str = "model.safetensors";

/// Where a training writes, and whom it tells of each finished iteration and of their total.
pub struct Desk<'a> {
    pub folder: &'a Path,
    pub fresh: bool,
    pub report: &'a (dyn Fn(&Point, usize) + Sync),
}

/// Trains what `spec` describes, and returns the learning curve. Paths are relative to `base`.
pub fn train(spec: Table, base: &Path, desk: &Desk<'_>) -> Result<Vec<Point>> {
    if spec.get("players").is_some() {
        return Err(spec.error("players", "this is an experiment, not a training").remedy("give it to lab run"));
    }
    match spec.get("game").map(|node| node.to_value().to_string()).as_deref().unwrap_or(Tron::NAME) {
        Tron::NAME => by_method::<Tron>(spec, base, desk),
        Lightbike::NAME => by_method::<Lightbike>(spec, base, desk),
        other => {
            Err(spec.error("game", format!("no model can be trained for {other:?}")).remedy("choose tron or lightbike"))
        }
    }
}

fn by_method<G: GridGame>(spec: Table, base: &Path, desk: &Desk<'_>) -> Result<Vec<Point>> {
    let method = spec.get("method");
    match method.map(|node| node.to_value().to_string()).as_deref().unwrap_or(q::METHOD) {
        q::METHOD => q::train::<G>(spec, base, desk),
        policy::METHOD => policy::train::<G>(spec, base, desk),
        other => Err(Error::unknown("method", other, [q::METHOD, policy::METHOD])
            .at(method.and_then(|node| node.place.as_ref()))),
    }
}
