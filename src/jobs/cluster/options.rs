//! The options of `sbatch` that would undo the lab's own, however they are spelt.

use crate::{Error, Result};

/// Each with its short form, and with the variables that set it too, which override a script.
const TAKEN: [(&str, Option<char>, &[&str]); 14] = [
    ("array", Some('a'), &["SBATCH_ARRAY_INX"]),
    ("job-name", Some('J'), &["SBATCH_JOB_NAME"]),
    ("dependency", Some('d'), &[]),
    ("clusters", Some('M'), &["SBATCH_CLUSTERS", "SLURM_CLUSTERS"]),
    ("output", Some('o'), &["SBATCH_OUTPUT"]),
    ("error", Some('e'), &["SBATCH_ERROR"]),
    ("open-mode", None, &["SBATCH_OPEN_MODE"]),
    ("wrap", None, &[]),
    // With these, sbatch would not come back at once with the number of a job.
    ("wait", Some('W'), &["SBATCH_WAIT"]),
    ("quiet", Some('Q'), &[]),
    ("test-only", None, &[]),
    ("help", Some('h'), &[]),
    ("usage", None, &[]),
    ("version", Some('V'), &[]),
];
/// The short options that take no value, so that others may follow them in one word.
const SHORT_FLAGS: &str = "HOsv";

pub fn check_options(options: &[String]) -> Result<()> {
    let is_taken = |option: &&String| match option.strip_prefix("--") {
        // sbatch takes any prefix of a long option. A bare `--` would make the rest a script's name.
        Some(long) => TAKEN.iter().any(|(name, ..)| name.starts_with(long.split('=').next().unwrap_or(long))),
        None => {
            let letter = option
                .strip_prefix('-')
                .and_then(|letters| letters.chars().find(|&letter| !SHORT_FLAGS.contains(letter)));
            letter.is_some() && TAKEN.iter().any(|(_, short, _)| *short == letter)
        }
    };
    options.iter().find(is_taken).map_or(Ok(()), |option| {
        Err(Error::bad_input(format!("the lab sets sbatch's {option} itself, or cannot work with it"))
            .remedy("leave it out; before the --, there are --shards, --max-running, --out, --dry-run and --wait"))
    })
}

/// Whether Slurm's commands must not see this variable of the user's environment.
pub fn is_harmful(variable: &str) -> bool {
    // Filters would hide tasks, and a job would inherit the thread count of the one it was submitted from.
    variable.starts_with("SQUEUE_")
        || variable.starts_with("SCANCEL_")
        || variable == "SLURM_CPUS_PER_TASK"
        || TAKEN.iter().any(|(.., variables)| variables.contains(&variable))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prefixes_and_joined_letters_are_refused_and_other_options_are_not() {
        let passes = |option: &str| check_options(&[option.into()]).is_ok();
        for option in ["--arr=0-9", "--cluster=x", "--job-n", "--e=log", "-Jx", "-vW", "-Hod", "--test", "--"] {
            assert!(!passes(option), "{option}");
        }
        for option in ["--wait-all-nodes=1", "--cluster-constraint=a", "--exclusive", "-pdebug", "-v", "-t5", "debug"] {
            assert!(passes(option), "{option}");
        }
    }
}
