//! A bot's faults as its author reads them: each cause once, and without the advice that the lab has for the staff.

use crate::outside::{FaultEntry, split_traceback};
use crate::{Error, Sort};

const OUTPUT: &str = "its output ended with:\n";

pub struct Failure {
    pub is_crash: bool,
    /// One line, such as `ZeroDivisionError: division by zero`.
    pub cause: String,
    /// The rest of the traceback, or of the bot's output.
    pub detail: String,
}

impl Failure {
    /// Of the remedy, only what the bot itself gave is kept.
    pub fn to_start(error: &Error) -> Self {
        let remedy = error.remedy.as_deref().unwrap_or_default();
        let detail = match remedy.strip_prefix(OUTPUT) {
            Some(output) => output.rsplit_once('\n').unwrap_or_default().0.into(),
            None => split_traceback(remedy).map(|(_, detail)| detail).unwrap_or_default(),
        };
        Self { is_crash: true, cause: error.message.clone(), detail }
    }

    /// Crashes come first. Errors that are raised in the same place count as one.
    pub fn all(faults: &[FaultEntry]) -> Vec<Self> {
        let mut failures: Vec<Self> = Vec::new();
        for entry in faults {
            let (cause, detail) = entry.cause_and_detail();
            let failure = Self { is_crash: entry.is_crash(), cause, detail };
            let is_alike = |known: &Self| {
                known.cause == failure.cause || known.place().is_some() && known.place() == failure.place()
            };
            if !failures.iter().any(is_alike) {
                failures.push(failure);
            }
        }
        failures.order_by_key(|failure| !failure.is_crash);
        failures
    }

    /// The innermost frame of its traceback.
    fn place(&self) -> Option<&str> {
        self.detail.lines().rfind(|line| line.starts_with("  File "))
    }
}
