//! `lab check`: the score of an answer to a puzzle, or the first thing wrong with it.

use std::path::{Path, PathBuf};

use super::Exit;
use super::solve::{is_standard_input, read_input};
use crate::engine::Puzzle;
use crate::games::tetris::Tetris;
use crate::games::tsp::Tsp;
use crate::{Error, ErrorKind, Result};

#[derive(clap::Args)]
#[command(after_help = "An invalid answer exits with 1, and a bad instance with 2.")]
pub struct Args {
    puzzle: Name,
    /// The instance, or - for standard input
    input: PathBuf,
    /// The answer, or - for standard input
    answer: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Name {
    /// Prints "lines N height H"
    Tetris,
    /// Prints "length L"
    Tsp,
}

pub fn execute(args: Args) -> Result<Exit> {
    if is_standard_input(&args.input) && is_standard_input(&args.answer) {
        return Err(Error::bad_input("the instance and the answer cannot both be standard input")
            .remedy("give one of them as a file"));
    }
    match args.puzzle {
        Name::Tetris => check::<Tetris>(&args.input, &args.answer),
        Name::Tsp => check::<Tsp>(&args.input, &args.answer),
    }
}

fn check<P: Puzzle>(input: &Path, answer: &Path) -> Result<Exit> {
    let instance = P::read_instance(&read_input(input, P::FILE_LIMIT)?)?;
    let answer = P::read_answer(&instance, &read_input(answer, P::FILE_LIMIT)?)
        .map_err(|invalid| Error { kind: ErrorKind::Failed, ..invalid })?;
    say!("{}", P::checker_line(&instance, &answer));
    Ok(Exit::Done)
}
