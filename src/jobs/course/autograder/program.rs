//! The lab for an autograder, with the libraries that it was linked to, so that any image can run it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::Package;
use crate::os::program;
use crate::{Error, Result};

/// How the file starts, and its machine at byte 18.
const ELF: &[u8] = b"\x7fELF";
const X86_64: [u8; 2] = [62, 0];
/// The image's Python loads the module. If the module needs a newer C library than the image has, that Python runs on
/// the packed one: a newer C library serves older programs, but not the other way round.
const MODULE_COMMANDS: &str = r#"load='import sys; sys.path[0] = sys.argv.pop(1); import native'
run="$load; sys.exit(native.main('lab', sys.argv[1:]))"
python3 -c "$load" "$here" 2>/dev/null && exec python3 -c "$run" "$here" "$@"
exec @LOADER@"$(python3 -c 'import sys; print(sys.executable)')" -c "$run" "$here" "$@"
"#;

impl Package {
    /// Adds `binary`, or else this lab, and the script `lab` that runs it.
    pub fn add_lab(&mut self, binary: Option<&Path>) -> Result<()> {
        let module = program::PYTHON_MODULE.get().filter(|_| binary.is_none());
        let this = || program::path().map_err(|cause| Error::failed(format!("cannot find this program: {cause}")));
        let path = binary.or(module.map(PathBuf::as_path)).map_or_else(this, |path| Ok(path.into()))?;
        let bytes =
            fs::read(&path).map_err(|cause| Error::bad_input(format!("cannot read {}: {cause}", path.display())))?;
        if !bytes.starts_with(ELF) || bytes.get(18..20) != Some(&X86_64) {
            return Err(Error::bad_input(format!(
                "Gradescope runs Linux on x86-64, and {} is not built for that",
                path.display()
            ))
            .remedy("give the lab of a release for x86_64-unknown-linux-gnu with --binary"));
        }
        let loader = self.add_libraries(&path)?.unwrap_or_default();
        let commands = if module.is_some() {
            self.add_program("program/native.abi3.so", bytes);
            MODULE_COMMANDS.replace("@LOADER@", &loader)
        } else {
            self.add_program("program/lab", bytes);
            format!("exec {loader}\"$here/lab\" \"$@\"\n")
        };
        self.add_program("lab", format!("#!/bin/sh\nhere=$(dirname \"$0\")/program\n{commands}"));
        Ok(())
    }

    /// Returns the words that run a program with them, if this system has them.
    fn add_libraries(&mut self, binary: &Path) -> Result<Option<String>> {
        let listed = Command::new("ldd").arg(binary).output().ok().filter(|output| output.status.success());
        let (listed, mut loader) = (listed.map(|output| output.stdout).unwrap_or_default(), None);
        for library in String::from_utf8_lossy(&listed).split_whitespace().filter(|word| word.starts_with('/')) {
            let name = library.rsplit('/').next().unwrap_or(library);
            let bytes = fs::read(library).map_err(|cause| Error::io("read", library.as_ref(), &cause))?;
            self.add_program(&format!("program/{name}"), bytes);
            loader = loader.or(name.starts_with("ld-").then(|| format!(r#""$here/{name}" --library-path "$here" "#)));
        }
        Ok(loader)
    }
}
