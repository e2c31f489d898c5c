//! The options of every command that names bots without a spec.

use crate::Result;
use crate::lab::RunOptions;
use crate::spec::Spec;

#[derive(clap::Args)]
pub struct Options {
    /// A map's name or file
    #[arg(long)]
    pub map: Option<String>,
    /// Time for each move, such as 50ms
    #[arg(long, conflicts_with = "nodes")]
    time: Option<String>,
    /// Nodes for each move of a built-in bot [default: 20000]
    #[arg(long)]
    nodes: Option<i64>,
    /// Seeds the starts and the bots
    #[arg(long, default_value_t = 0)]
    seed: i64,
    /// The interpreter for Python bots [default: python3]
    #[arg(long, value_name = "PATH")]
    python: Option<String>,
    /// Show what outside bots print
    #[arg(long)]
    show_output: bool,
}

impl Options {
    /// A spec in which the first of `bots` plays the last.
    pub fn spec(&self, game: &str, bots: &[String]) -> Result<Spec> {
        Ok(Spec::of_bots("play", bots, self.python.as_deref())?
            .set("game", game)
            .set("seed", self.seed)
            .set_some("budget.time", self.time.clone())
            .set_some("budget.nodes", self.nodes)
            .set_some("maps", self.map.clone()))
    }

    pub fn run_options(&self) -> RunOptions {
        let echo: fn(&[u8]) = |bytes| drop(std::io::Write::write_all(&mut std::io::stderr(), bytes));
        RunOptions { echo: self.show_output.then_some(echo), ..RunOptions::default() }
    }
}
