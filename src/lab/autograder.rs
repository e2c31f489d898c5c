//! The steps of making an autograder: gather its files, see that they can be graded with, and pack them.

use std::path::Path;
use std::time::Duration;

use super::{Lab, RunOptions};
use crate::jobs::course::autograder::{Package, REPLACES, SPEC_FILE};
use crate::jobs::course::rubric;
use crate::spec::{Experiment, Purpose, Spec};
use crate::{Error, OutputFile, Result};

impl Lab {
    /// Writes the zip file `out`. `binary` is the `lab` to put into it, by default this one.
    pub(crate) fn autograder(
        &self,
        experiment: &Experiment,
        time_limit: Duration,
        binary: Option<&Path>,
        out: &Path,
    ) -> Result<()> {
        let out = OutputFile::claim(out, REPLACES, &*self.events)?;
        let experiment = rubric::checked(experiment)?;
        let mut package = Package::of(&experiment, time_limit)?;
        self.warn(experiment.warnings.iter().chain(&package.warnings));
        self.try_out(&package)?;
        package.add_lab(binary)?;
        package.zip(out)
    }

    /// Reads the maps and starts the opponents as the autograder will, but with no sandbox, which this system may lack.
    fn try_out(&self, package: &Package) -> Result<()> {
        let folder = tempfile::tempdir().map_err(|cause| Error::io("write in", &std::env::temp_dir(), &cause))?;
        let source = folder.path().join("source");
        package.unpack(&source)?;
        let mut packed = self.experiment(Spec::open(source.join(SPEC_FILE))?.with_purpose(Purpose::Autograder))?;
        packed.change_bots(|bot| drop(bot.params.remove("sandbox")));
        self.clone().with_events(drop).plan(&packed, &RunOptions::default(), true).map(drop)
    }
}
