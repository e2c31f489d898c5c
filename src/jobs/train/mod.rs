//! Jobs that play games to make a model. At node or depth budgets the files they write are the
//! same for any number of threads.

mod checkpoint;
mod curve;
mod episode;
mod fit;
mod policy;
mod proofs;
mod q;
mod resignation;
mod setup;
mod targets;

use std::path::Path;

pub use curve::Iteration;

use crate::engine::{BuiltInGame, Registry};
use crate::games::lightcycle::game::GridGame;
use crate::games::lightcycle::lightbike::Lightbike;
use crate::games::lightcycle::tron::Tron;
use crate::spec::{Spec, TomlTable};
use crate::{Error, Event, EventSink, Outputs, Param, Result};

pub const MODEL_FILE: &str = "model.safetensors";

pub struct TrainingJob<'a> {
    pub spec: &'a Spec,
    /// It has the added bots that the spec may name.
    pub registry: &'a Registry,
    pub folder: &'a Path,
    /// Whether to discard the checkpoint in the folder.
    pub fresh: bool,
    pub events: &'a EventSink<'a>,
}

impl TrainingJob<'_> {
    fn files(&self) -> Outputs<'_> {
        Outputs::new(self.folder, self.events)
    }

    fn report(&self, last: &Iteration, total: usize) {
        let winning = format!("winning {:.1}%", 100.0 * last.win_rate);
        (self.events)(Event::progress(last.iteration as u64, total as u64, "iterations", winning));
    }
}

/// The keys of every method, each list with the name of its table, or none for the top level.
pub fn declared_keys() -> [(&'static str, Vec<Param>); 6] {
    [
        ("", setup::keys().params),
        ("", policy::keys()),
        ("network", q::network_keys()),
        ("network", policy::network_keys()),
        ("fit", q::fit_keys()),
        ("fit", fit::keys()),
    ]
}

/// Trains what the spec describes, and returns the learning curve.
pub fn train(job: &TrainingJob<'_>) -> Result<Vec<Iteration>> {
    Outputs::check_folder(job.folder, &job.spec.named_files(), |name| name == MODEL_FILE)?;
    let spec = job.spec.to_table()?;
    if spec.get("players").is_some() {
        return Err(spec.error("players", "this is an experiment, not a training").remedy("give it to lab run"));
    }
    match spec.get("game").map(|node| node.to_value().to_string()).as_deref().unwrap_or(Tron::NAME) {
        Tron::NAME => by_method::<Tron>(job, spec),
        Lightbike::NAME => by_method::<Lightbike>(job, spec),
        other => {
            Err(spec.error("game", format!("no model can be trained for {other:?}")).remedy("choose tron or lightbike"))
        }
    }
}

fn by_method<G: GridGame>(job: &TrainingJob<'_>, spec: TomlTable) -> Result<Vec<Iteration>> {
    let method = spec.get("method");
    match method.map(|node| node.to_value().to_string()).as_deref().unwrap_or(q::METHOD) {
        q::METHOD => q::train::<G>(job, spec),
        policy::METHOD => policy::train::<G>(job, spec),
        other => Err(Error::unknown("method", other, [q::METHOD, policy::METHOD])
            .at(method.and_then(|node| node.place.as_ref()))),
    }
}
