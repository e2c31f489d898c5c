//! `lab init`.

use std::fs;
use std::path::PathBuf;

use super::{Exit, console};
use crate::{Result, bundle, files, numbers};

#[derive(clap::Args)]
#[command(after_help = "A file that is already there is never replaced: delete it to get the bundled one again.")]
pub struct Args {
    /// Where to write; the working directory by default
    folder: Option<PathBuf>,
}

pub fn execute(args: Args) -> Result<Exit> {
    let folder = args.folder.unwrap_or_default();
    let (mut written, mut kept) = (0, 0);
    for (name, content) in bundle::files() {
        let path = folder.join(name);
        if files::write_new(&path, content)? {
            written += 1;
            continue;
        }
        kept += 1;
        if fs::read(&path).ok().as_deref() != Some(content) {
            console::note(format_args!("kept your {}, which differs from the bundled one", path.display()));
        }
    }
    let already = if kept > 0 { format!("; {kept} were there already") } else { String::new() };
    say!("Wrote {} to experiments/, maps/, models/ and suites/{already}.", numbers::counted(written, "file"));
    let first = folder.join("experiments/alpha_sweep.toml").to_string_lossy().into_owned();
    say!("Next: lab run {}", shlex::try_quote(&first).unwrap_or_default());
    Ok(Exit::Done)
}
