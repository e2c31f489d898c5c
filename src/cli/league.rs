//! `lab league`.

use super::{Exit, JobArgs, console, report};
use crate::jobs::course::league::PAGE;
use crate::{LeagueOptions, Result};

pub fn execute(args: JobArgs<LeagueOptions>) -> Result<Exit> {
    let (lab, spec, folder, options) = args.open()?;
    report::show(&lab.league(spec, &folder, &options)?.document);
    console::note(format_args!("publish {}, and nothing else of that folder", folder.join(PAGE).display()));
    Ok(Exit::Done)
}
