//! `lab grade`.

use super::{Exit, JobArgs, console, report};
use crate::jobs::course::{feedback, gradebook};
use crate::{GradeOptions, Result};

pub fn execute(args: JobArgs<GradeOptions>) -> Result<Exit> {
    let (lab, spec, folder, options) = args.open()?;
    report::show(&lab.grade(spec, &folder, &options)?.outcome.document);
    let [grades, feedback] = [gradebook::FILE, feedback::FOLDER].map(|name| folder.join(name));
    console::note(format_args!(
        "the gradebook is {}; give each student their own folder in {}, and nothing else",
        grades.display(),
        feedback.display()
    ));
    Ok(Exit::Done)
}
