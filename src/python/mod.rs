//! `_tron_lab.native`, the extension module under the Python package in `python/`. It takes and returns
//! plain values and bytes; names, defaults and arrays are that package's.

mod env;
mod lab;
mod options;
mod outcome;
mod state;
mod tables;
mod work;

use pyo3::prelude::*;

use crate::engine::Player;
use crate::text::for_terminal;
use crate::{Error, ErrorKind};

pyo3::import_exception!(tron_lab._errors, LabError);
pyo3::import_exception!(tron_lab._errors, InputError);

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        // Only an error with a place has an excerpt to show.
        let text = if error.place.is_some() { error.render(false) } else { for_terminal(&error.to_string()).into() };
        let message = text.strip_prefix("error: ").unwrap_or(&text).to_owned();
        if error.kind == ErrorKind::BadInput { InputError::new_err(message) } else { LabError::new_err(message) }
    }
}

/// Player 1 or 2, as the argument `name`.
fn player(name: &str, number: i64) -> Result<Player, Error> {
    let found = Player::BOTH.into_iter().find(|player| i64::from(player.number()) == number);
    found.ok_or_else(|| Error::bad_input(format!("{name} is {number}")).remedy("give 1 or 2, as on the board"))
}

#[pymodule]
mod native {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use pyo3::prelude::*;

    #[pymodule_export]
    use super::env::Games;
    #[pymodule_export]
    use super::lab::Lab;
    #[pymodule_export]
    use super::outcome::Outcome;
    #[pymodule_export]
    use super::state::{Position, contact_sheet};

    #[pymodule_export]
    use super::tables::read_table;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const PLANES: [&str; 12] = crate::jobs::positions::planes::NAMES;
    #[pymodule_export]
    const FEATURES: [&str; 48] = crate::games::lightcycle::eval::features::NAMES;
    #[pymodule_export]
    const MAX_SPEED: u8 = crate::games::lightcycle::tron::rules::SPEED_MOVES;

    /// From now on, `python3` in a spec means `interpreter`.
    #[pyfunction]
    fn set_python(interpreter: PathBuf) {
        crate::os::program::CALLERS_PYTHON.get_or_init(|| interpreter);
    }

    /// Runs the `lab` command, which was started as `script`, and returns its exit code.
    #[pyfunction(pass_module)]
    fn main(module: &Bound<'_, PyModule>, script: PathBuf, args: Vec<OsString>) -> PyResult<u8> {
        let file = module.filename()?.extract()?;
        crate::os::program::SCRIPT.get_or_init(|| script);
        crate::os::program::PYTHON_MODULE.get_or_init(|| file);
        Ok(module.py().detach(|| crate::cli::exit_code(args)))
    }
}
