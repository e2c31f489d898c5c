//! `lab completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Exit, console};
use crate::{Error, Result};

#[derive(clap::Args)]
#[command(after_help = "For bash, add to ~/.bashrc: source <(lab completions bash)")]
pub struct Args {
    /// By default, the one in $SHELL
    shell: Option<Shell>,
}

pub fn execute(args: Args) -> Result<Exit> {
    let unknown = || Error::bad_input("cannot tell which shell this is").remedy("name it: lab completions bash");
    let shell = args.shell.or_else(Shell::from_env).ok_or_else(unknown)?;
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "lab", &mut script);
    console::print(format_args!("{}", String::from_utf8_lossy(&script)));
    Ok(Exit::Done)
}
