//! `lab autograder`.

use std::path::PathBuf;
use std::time::Duration;

use super::{Exit, Threads};
use crate::spec::{Purpose, Spec};
use crate::{Result, parse_duration};

#[derive(clap::Args)]
pub struct Args {
    /// The rubric, as for lab grade
    spec: PathBuf,
    /// The zip file to write
    #[arg(long, value_name = "FILE.zip", default_value = "autograder.zip")]
    out: PathBuf,
    /// Change a key of the spec, such as games=100
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<String>,
    /// The timeout that the assignment has on Gradescope [default: what the rubric needs]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// A lab for Linux on x86-64 to pack [default: this one]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
}

pub fn execute(args: Args) -> Result<Exit> {
    let (lab, spec) = (Threads::default().lab(), Spec::open(&args.spec)?.set_from_text(&args.settings)?);
    let experiment = lab.experiment(spec.with_purpose(Purpose::Autograder))?;
    lab.autograder(&experiment, args.time_limit, args.binary.as_deref(), &args.out)?;
    say!("Wrote {}. It holds the seed and the withheld maps, so keep it from students.", args.out.display());
    Ok(Exit::Done)
}
