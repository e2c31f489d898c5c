//! The two batch scripts. A user's text reaches them only in shell quotes, and never in an
//! `#SBATCH` line, where no quoting protects it.

use std::path::{self, Path, PathBuf};

use crate::os::program;
use crate::{Digest, Error, Result};

pub const SHARD_LOG: &str = "shard-%a.log";
pub const MERGE_LOG: &str = "merge.log";
/// Holds the merge's exit code, which a cluster without accounting soon forgets.
pub const MERGE_EXIT: &str = "merge.exit";
const NAME_LENGTH: usize = 24;

pub struct Scripts {
    /// The run's folder, absolute.
    pub out: PathBuf,
    pub shards: u32,
    /// Unique to the folder and the number of shards, so that the queue itself records what is submitted.
    pub array_name: String,
    pub merge_name: String,
    /// These are quoted for the shell.
    working_folder: String,
    lab: String,
    quoted_out: String,
    run_arguments: String,
}

impl Scripts {
    pub fn new(name: &str, spec: &Path, settings: &[String], out: &Path, shards: u32) -> Result<Self> {
        let absolute = |path: &Path| path::absolute(path).map_err(|cause| Error::io("locate", path, &cause));
        let lab = program::path().map_err(|cause| Error::io("locate", "lab".as_ref(), &cause))?;
        let out: PathBuf = absolute(out)?.components().collect();
        if out.as_os_str().as_encoded_bytes().contains(&b'\\') {
            return Err(Error::bad_input(format!(
                "Slurm drops the backslash in {}, so it cannot log there",
                out.display()
            ))
            .remedy("choose another --out"));
        }
        let mut run_arguments = format!("{} --out {}", quoted(&absolute(spec)?)?, quoted(&out)?);
        for setting in settings {
            run_arguments += &format!(" --set={}", quoted(setting.as_ref())?);
        }
        let plain = name.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' });
        let identity = Digest::of(out.as_os_str().as_encoded_bytes()).and_number(shards.into());
        let array_name = format!("lab-{}-{identity:.8}", plain.take(NAME_LENGTH).collect::<String>());
        Ok(Self {
            working_folder: quoted(&absolute(".".as_ref())?)?,
            lab: quoted(&lab)?,
            quoted_out: quoted(&out)?,
            merge_name: format!("{array_name}-merge"),
            array_name,
            run_arguments,
            out,
            shards,
        })
    }

    /// Where the scripts and their logs are kept.
    pub fn folder(&self) -> PathBuf {
        self.out.join("slurm")
    }

    /// The option that sends a job's output to `log`. Slurm reads `%` anywhere in it as a pattern.
    pub fn output_option(&self, log: &str) -> String {
        format!("--output={}/{log}", self.folder().to_string_lossy().replace('%', "%%"))
    }

    /// The job array over these shards, which are in ascending order.
    pub fn array(&self, shards: &[u32], max_running: Option<u32>) -> String {
        let Self { array_name, working_folder, lab, run_arguments, shards: count, .. } = self;
        let throttle = max_running.map(|most| format!("%{most}")).unwrap_or_default();
        format!(
            "#!/bin/sh\n\
             #SBATCH --job-name={array_name}\n\
             #SBATCH --array={}{throttle}\n\
             #SBATCH --open-mode=append\n\
             cd {working_folder} || exit\n\
             exec {lab} run {run_arguments} --threads \"${{SLURM_CPUS_PER_TASK:-1}}\" \
             --shard \"$SLURM_ARRAY_TASK_ID/{count}\"\n",
            ranges(shards)
        )
    }

    /// With `then_run`, the job goes on to play what a merge cannot: the best point's confirmation.
    pub fn merge(&self, then_run: bool) -> String {
        let Self { merge_name, working_folder, lab, quoted_out: out, run_arguments, shards, .. } = self;
        let threads = "--threads \"${SLURM_CPUS_PER_TASK:-1}\"";
        let mut commands = format!("{lab} merge \"$out\"/shard-*-of-{shards} --out \"$out\" {threads}");
        if then_run {
            commands += &format!(
                " >/dev/null\n\
                 status=$?\n\
                 case $status in 0 | 3 | 4) {lab} run {run_arguments} {threads} ;; *) (exit $status) ;; esac"
            );
        }
        // No trap writes the exit code: bash would run it with a code of 0 when the job is killed.
        format!(
            "#!/bin/sh\n\
             #SBATCH --job-name={merge_name}\n\
             #SBATCH --open-mode=truncate\n\
             cd {working_folder} || exit\n\
             out={out}\n\
             mkdir -p \"$out/slurm\" && rm -f \"$out/slurm/{MERGE_EXIT}\"\n\
             {commands}\n\
             status=$?\n\
             echo $status >\"$out/slurm/{MERGE_EXIT}\"\n\
             exit $status\n"
        )
    }
}

fn quoted(text: &Path) -> Result<String> {
    let quoted = text.to_str().and_then(|text| shlex::try_quote(text).ok());
    quoted.map(Into::into).ok_or_else(|| {
        Error::bad_input(format!("{} cannot be written in a batch script", text.display())).remedy("rename it in UTF-8")
    })
}

/// Ascending numbers as `0-3,7`.
pub fn ranges(numbers: &[u32]) -> String {
    let range = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_of_shards_are_written_as_ranges() {
        assert_eq!(ranges(&[0, 1, 2, 3, 7, 9, 10]), "0-3,7,9-10");
    }
}
