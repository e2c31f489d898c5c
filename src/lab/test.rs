//! Testing bots on a suite of positions.

use std::path::Path;
use std::time::Duration;

use super::{Lab, RunOptions};
use crate::jobs::suite;
pub use crate::jobs::suite::summary::TestRow;
use crate::jobs::suite::summary::{CSV, PAGE, Summary};
use crate::outside::FAULT_LOG;
use crate::report::Document;
use crate::run::Journal;
use crate::spec::{BotSpec, Experiment, Spec};
use crate::{Error, Outputs, Result};

/// The options of [`Lab::test`].
#[derive(Clone, Debug, clap::Args)]
pub struct TestOptions {
    /// The bots, as `lab play` takes them. Each later one is compared with the first
    #[arg(long, value_name = "BOT", num_args = 1..)]
    pub bots: Vec<String>,
    /// Time for each move, such as 50ms [default: 1s for an outside bot]
    #[arg(long, value_name = "T", conflicts_with = "nodes", value_parser = crate::parse_time)]
    pub time: Option<Duration>,
    /// Nodes for each move of a built-in bot [default: 20000]
    #[arg(long, value_name = "N")]
    pub nodes: Option<i64>,
    /// Seeds the bots
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: i64,
    /// The interpreter for Python bots [default: python3]
    #[arg(long, value_name = "PATH")]
    pub python: Option<String>,
    /// Ask again for the answers that the folder has
    #[arg(long)]
    pub fresh: bool,
}

/// What [`Lab::test`] came to. `test.csv` in its folder has each move.
#[non_exhaustive]
pub struct TestOutcome {
    /// How each bot did, in sentences.
    pub findings: Vec<String>,
    /// One for each bot.
    pub bots: Vec<TestRow>,
    pub(crate) document: Document,
}

impl Lab {
    /// Asks each bot for one move in each position of `suite`, as `lab test` does. That is a file of JSON lines, or the
    /// name of a bundled one. The answers that `folder` has are not asked for again, unless the bot has changed.
    pub fn test(
        &self,
        suite: impl AsRef<Path>,
        folder: impl AsRef<Path>,
        options: &TestOptions,
    ) -> Result<TestOutcome> {
        let (path, folder, names) = (suite.as_ref(), folder.as_ref(), &options.bots);
        let cases = suite::file::open(path)?;
        if names.is_empty() || (1..names.len()).any(|at| names[..at].contains(&names[at])) {
            return Err(Error::bad_input("a test takes one bot or more, each once").remedy("add --bots old.py bots.py"));
        }
        Journal::check_absent(folder)?;
        Outputs::check_folder(folder, &[path.into()], |name| [CSV, PAGE, FAULT_LOG].contains(&name))?;
        let experiments = names.iter().map(|bot| self.experiment(options.spec(bot)?)).collect::<Result<Vec<_>>>()?;
        let named = |(it, name): (&Experiment, &String)| BotSpec {
            name: name.clone(),
            ..BotSpec::clone(&it.points[0].bots[&it.players[0]])
        };
        let bots: Vec<_> = experiments.iter().zip(names).map(named).collect();
        self.with_bridge(&experiments[0], &RunOptions::kept_in(folder), |bridge| {
            let replies =
                suite::ask_all(&cases, (&experiments[0], &bots), (folder, options.fresh), bridge, &*self.events)?;
            let summary = Summary { cases: &cases, bots: names, replies };
            let document = summary.document(format!("Test on {}", path.file_name().unwrap_or_default().display()));
            summary.write(&document, &self.outputs(folder))?;
            let bots = (0..names.len()).map(|bot| summary.row(bot)).collect();
            Ok(TestOutcome { findings: document.findings.clone(), bots, document })
        })
    }
}

impl TestOptions {
    fn spec(&self, bot: &str) -> Result<Spec> {
        Ok(Spec::of_bots("test", &[bot], self.python.as_deref())?
            .set("seed", self.seed)
            .set_some("budget.time", self.time.map(|time| humantime::format_duration(time).to_string()))
            .set_some("budget.nodes", self.nodes))
    }
}
