//! Reviewing the lost games of a run, and bringing its outputs up to date.

use std::path::Path;

use super::Lab;
use super::run::conclude;
use crate::jobs::review;
use crate::report::analysis::review::Review;
use crate::report::{ReviewSummary, csv};
use crate::run::Results;
use crate::{ErrorKind, Event, Result, cancel};

impl Lab {
    /// After cancelling, it sums up the games so far, and writes `review.csv` but not the report.
    pub(crate) fn review(&self, folder: &Path, options: &review::Options) -> Result<ReviewSummary> {
        self.install(|| {
            let results = Results::open(folder, &self.registry)?;
            match review::examine(&results, folder, options, &*self.events) {
                Err(error) if error.kind == ErrorKind::Interrupted => {}
                examined => examined?,
            }
            (self.events)(Event::ProgressEnded);
            let review = Review::read(&results, folder)?.expect("the store has just been written");
            let summary = ReviewSummary::new(&review, &results.plan);
            if cancel::requested() {
                csv::write_review(&review, &results, folder)?;
            } else {
                conclude(results, Some(folder))?;
            }
            Ok(summary)
        })
    }
}
