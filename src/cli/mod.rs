//! The command line: one file per command, and the only code that prints or exits.

#[macro_use]
mod console;

mod autograder;
mod bench;
mod bots;
mod check;
mod compare;
mod completions;
mod connect;
mod export;
mod grade;
mod init;
mod league;
mod maps;
mod merge;
mod play;
mod positions;
mod replay;
mod report;
mod review;
mod run;
mod schema;
mod serve;
mod solve;
mod spec_args;
mod submit;
mod test;
mod threads;
mod train;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::spec_args::{JobArgs, SpecArgs};
use self::threads::Threads;
use crate::{ErrorKind, GradeOptions, LeagueOptions, Result, TrainOptions};

/// A headless lab for experiments on game bots.
#[derive(Parser)]
#[command(name = "lab", version, after_help = "Start with: lab init && lab run experiments/alpha_sweep.toml")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the experiment in a spec
    Run(JobArgs<run::Options>),
    /// Play a quick match, with no spec
    Play(play::Args),
    /// Step through a game
    Replay(replay::Args),
    /// Say why the games of a Tron run were lost
    Review(review::Args),
    /// Ask bots for a move in each position of a suite
    Test(test::Args),
    /// Grade a class: a gradebook, and feedback for each student
    #[command(after_help = "Run it again after a resubmission: only that student's games are played.

Examples:
  lab grade experiments/rubric.toml
  lab grade experiments/rubric.toml --regrade ann")]
    Grade(JobArgs<GradeOptions>),
    /// Pack a rubric as a Gradescope autograder
    Autograder(autograder::Args),
    /// Play the next round of a class's league
    #[command(
        after_help = "Each call plays one round. After a kill, the same command finishes the round that was begun."
    )]
    League(JobArgs<LeagueOptions>),
    /// Generate, check and draw maps
    #[command(subcommand)]
    Maps(maps::Command),
    /// Train a model
    Train(JobArgs<TrainOptions>),
    /// Write a run's positions as training data
    Positions(positions::Args),
    /// Write a model as a Python module
    Export(export::Args),
    /// Rebuild a run's outputs from its journal, without playing
    Report(report::Args),
    /// Report on several runs side by side
    Compare(compare::Args),
    /// Join the shards of a run
    Merge(merge::Args),
    /// Run a spec on a Slurm cluster
    Submit(submit::Args),
    /// Host lightbike matches over TCP
    Serve(serve::Args),
    /// Play lightbike on a TCP server
    Connect(connect::Args),
    /// Solve positions or a puzzle
    #[command(subcommand)]
    Solve(solve::Problem),
    /// Check an answer to a puzzle
    Check(check::Args),
    /// Write the example specs, maps and models into a folder
    Init(init::Args),
    /// List the built-in bots and their parameters
    Bots(bots::Args),
    /// Measure speed
    Bench(bench::Args),
    /// Print the JSON schema of specs
    #[command(after_help = "Save it as lab.schema.json, and start a spec with the line #:schema ./lab.schema.json")]
    Schema,
    /// Print a shell's completion script
    Completions(completions::Args),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    Failed = 1,
    BadInput = 2,
    ExpectationFailed = 3,
    ExpectationUndecided = 4,
    Interrupted = 130,
}

/// Runs `lab` on this process's arguments.
pub fn main() -> ExitCode {
    run(std::env::args_os().skip(1))
}

/// Runs one `lab` command, such as `["run", "spec.toml"]`. It prints what the command prints, and
/// returns its exit code.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    ExitCode::from(exit_code(args))
}

/// As [`run`], with the code as a number.
pub fn exit_code(args: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let args: Vec<OsString> = std::iter::once("lab".into()).chain(args.into_iter().map(Into::into)).collect();
    let exit = match Cli::try_parse_from(play::respell_course_flags(args)) {
        Ok(cli) => execute(cli.command).and_then(console::finish).unwrap_or_else(|error| {
            console::error(&error);
            match error.kind {
                ErrorKind::BadInput => Exit::BadInput,
                ErrorKind::Failed => Exit::Failed,
                ErrorKind::Interrupted => Exit::Interrupted,
            }
        }),
        Err(usage) => {
            let _ = usage.print();
            if usage.use_stderr() { Exit::BadInput } else { Exit::Done }
        }
    };
    exit as u8
}

fn execute(command: Command) -> Result<Exit> {
    crate::games::lightcycle::kernel::Simd::check_setting()?;
    match command {
        Command::Run(args) => run::execute(args),
        Command::Play(args) => play::execute(args),
        Command::Replay(args) => replay::execute(args),
        Command::Review(args) => review::execute(args),
        Command::Test(args) => test::execute(args),
        Command::Grade(args) => grade::execute(args),
        Command::Autograder(args) => autograder::execute(args),
        Command::League(args) => league::execute(args),
        Command::Maps(args) => maps::execute(args),
        Command::Train(args) => train::execute(args),
        Command::Positions(args) => positions::execute(args),
        Command::Export(args) => export::execute(args),
        Command::Report(args) => report::execute(args),
        Command::Compare(args) => compare::execute(args),
        Command::Merge(args) => merge::execute(args),
        Command::Submit(args) => submit::execute(args),
        Command::Serve(args) => serve::execute(args),
        Command::Connect(args) => connect::execute(args),
        Command::Solve(args) => solve::execute(args),
        Command::Check(args) => check::execute(args),
        Command::Init(args) => init::execute(args),
        Command::Bots(args) => bots::execute(args),
        Command::Bench(args) => bench::execute(args),
        Command::Schema => schema::execute(),
        Command::Completions(args) => completions::execute(args),
    }
}
