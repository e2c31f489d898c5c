//! Where a bot's interpreter or program has its files.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use crate::os::sandbox::{is_open_to_others, uses_separate_users};
use crate::outside::launch::{absolute, all_on_path, find_program};
use crate::outside::lock;
use crate::{Error, Params, Result};

/// It imports only what Python has loaded already, so no file of a bot's can run in its place. Packages that are
/// installed as editable may be on no search path, but in a module that finds them.
const QUESTION: &str = "import sys, site; \
    finders = [module for name, module in sys.modules.items() if name.startswith('__editable__')]; \
    editable = [path + end for it in finders for path in getattr(it, 'MAPPING', {}).values() for end in ('', '.py')]; \
    print(sys.executable, site.getuserbase(), sys.prefix, sys.base_prefix, *filter(None, sys.path), *editable, sep='\\n')";
/// Of a prefix, which may be a home folder or a course's.
const PARTS: [&str; 7] = ["bin", "lib", "lib64", "libexec", "pyvenv.cfg", "conf/security", "release"];

pub struct Installation {
    /// Past any version manager's script, which could not run in the sandbox.
    pub program: OsString,
    pub paths: Vec<PathBuf>,
    pub variables: Vec<(&'static str, OsString)>,
}

/// Each program is looked into once.
#[derive(Default)]
pub struct Installations(Mutex<HashMap<PathBuf, Arc<Installation>>>);

impl Installations {
    /// Of `program`, as the bot in `folder` names it.
    pub fn of(&self, program: &OsStr, folder: &Path, params: &Params) -> Result<Arc<Installation>> {
        let is_interpreter = params.get("interpreter").is_some();
        let path = find_program(folder, program).filter(|path| is_interpreter || !path.starts_with(folder));
        let Some(path) = path else {
            return Ok(Arc::new(Installation { program: program.into(), paths: Vec::new(), variables: Vec::new() }));
        };
        let found = self.at(&path, is_interpreter, params)?;
        if !uses_separate_users() {
            return Ok(found);
        }
        // As for any user, the PATH goes on past what is closed, such as a Python in root's home.
        let later = all_on_path(program).filter_map(|path| self.at(&path, is_interpreter, params).ok());
        [found].into_iter().chain(later).find(|found| is_open_to_others(found.program.as_ref())).ok_or_else(|| {
            Error::failed(format!("a bot runs as a user of its own here, who cannot reach {}", path.display()))
                .remedy("install it where every account can use it")
        })
    }

    fn at(&self, path: &Path, is_interpreter: bool, params: &Params) -> Result<Arc<Installation>> {
        let mut known = lock(&self.0);
        if !known.contains_key(path) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_python = is_interpreter || name.starts_with("python") || name.starts_with("pypy");
            let found = if is_python { of_python(path, &absolute(&params.base))? } else { of_program(path) };
            known.insert(path.into(), Arc::new(found));
        }
        Ok(known[path].clone())
    }
}

/// Whether `folder` is a virtual environment, a conda environment or a Java runtime.
pub fn is_environment(folder: &Path) -> bool {
    ["pyvenv.cfg", "conda-meta", "bin/java"].iter().any(|sign| folder.join(sign).exists())
}

fn of_python(python: &Path, folder: &Path) -> Result<Installation> {
    let asked = Command::new(python).args(["-c", QUESTION]).current_dir(folder).stdin(Stdio::null()).output();
    let answer = asked.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default();
    let [program, user_base, prefix, base_prefix, search_path @ ..] = &answer.lines().collect::<Vec<_>>()[..] else {
        return Err(Error::failed(format!("{} does not run as Python 3", python.display()))
            .remedy("set interpreter to a Python of version 3.7 or later"));
    };
    let paths = [prefix, base_prefix].into_iter().flat_map(|prefix| parts(prefix.as_ref()));
    let paths = paths.chain(search_path.iter().chain([program]).map(PathBuf::from)).collect();
    Ok(Installation { program: program.into(), paths, variables: vec![("PYTHONUSERBASE", user_base.into())] })
}

/// A program in a folder `bin` has its libraries beside that.
fn of_program(program: &Path) -> Installation {
    let real = program.canonicalize().unwrap_or_else(|_| program.into());
    let prefix = real.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
    let paths = prefix.into_iter().flat_map(parts).chain([real.clone()]).collect();
    Installation { program: program.into(), paths, variables: Vec::new() }
}

fn parts(prefix: &Path) -> [PathBuf; PARTS.len()] {
    PARTS.map(|part| prefix.join(part))
}
