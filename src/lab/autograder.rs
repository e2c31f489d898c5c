//! The steps of making an autograder: gather its files, rehearse with them, and pack them.

use std::path::Path;
use std::time::Duration;

use super::{Lab, RunOptions};
use crate::jobs::course::autograder::{self, Needs, Package, REPLACES, SPEC_FILE};
use crate::jobs::course::{rubric, secret};
use crate::run::Prepared;
use crate::spec::{Experiment, Purpose, Spec};
use crate::{Error, OutputFile, Result};

impl Lab {
    /// Writes the zip file `out`. `binary` is the `lab` to put into it, by default this one.
    pub(crate) fn autograder(
        &self,
        experiment: &Experiment,
        time_limit: Option<Duration>,
        binary: Option<&Path>,
        out: &Path,
    ) -> Result<()> {
        Needs::check(time_limit)?;
        if experiment.problem.is_own {
            return Err(Error::bad_input("only the lab's own games can be packed").remedy("grade with `lab grade`"));
        }
        let file = OutputFile::claim(out, REPLACES, &*self.events)?;
        let mut experiment = rubric::checked(experiment)?;
        secret::protect(&mut experiment, out.parent().unwrap_or(out), None)?;
        experiment.class.private.push(out.into());
        experiment.notes.iter().for_each(|note| self.note(note));
        let mut package = Package::default();
        package.add_spec(&experiment)?;
        let needs = self.rehearse(&mut package)?;
        package.add_scripts(needs.script(time_limit));
        package.add_lab(binary)?;
        file.write_with(|file| package.zip(file).map_err(|cause| file.error(&cause)))?;
        self.warn(experiment.warnings.iter().chain(&package.warnings).chain(&needs.warnings(time_limit)));
        Ok(())
    }

    /// Plays a few games from the packed files alone, which shows that they work, which of them are used, and what
    /// grading will take.
    fn rehearse(&self, package: &mut Package) -> Result<Needs> {
        let folder = tempfile::tempdir().map_err(|cause| Error::io("write in", &std::env::temp_dir(), &cause))?;
        let source = folder.path().join("source");
        package.unpack(&source)?;
        let packed = self.experiment(Spec::open(source.join(SPEC_FILE))?.with_purpose(Purpose::Autograder))?;
        let (packed, lab) = (rubric::checked(&packed)?, self.with_only_progress());
        let rehearsal = autograder::rehearsal(&packed)?;
        let options = RunOptions::kept_in(&folder.path().join("results"));
        lab.with_bridge(&rehearsal, &options, |bridge| {
            Prepared::new(&Experiment { maps: packed.maps.clone(), ..rehearsal.clone() }, bridge, None, true)?;
            let memory = bridge.idle_memory();
            let rehearsed = lab.try_out(&rehearsal, &options, bridge)?;
            package.leave_out_unused(&rehearsed.results);
            Ok(Needs::of(&packed, &rehearsed, memory))
        })
    }
}
