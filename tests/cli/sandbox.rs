//! An empty folder to run `lab` in, for a limited time.

#[path = "../../src/time_limit.rs"]
mod time_limit;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

pub type Row = BTreeMap<String, String>;

pub struct Sandbox {
    folder: tempfile::TempDir,
    _limit: time_limit::TimeLimit,
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        let limit = time_limit::TimeLimit::on(std::thread::current().name().unwrap_or("a test"));
        Self { folder: tempfile::tempdir().unwrap(), _limit: limit }
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), content).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    #[track_caller]
    pub fn rows(&self, file: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(file)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    /// `lab` with `args`, which are split as a shell would.
    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lab"));
        command.args(shlex::split(args).unwrap()).current_dir(self.folder.path()).stdin(Stdio::null());
        command
    }

    pub fn lab(&self, args: &str) -> Ran {
        Ran::of(&mut self.command(args))
    }

    pub fn lab_with_input(&self, args: &str, input: &str) -> Ran {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(file.path(), input).unwrap();
        Ran::of(self.command(args).stdin(file.reopen().unwrap()))
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "{text:?} is not in:\n{}", self.stdout);
        self
    }

    #[track_caller]
    pub fn tells(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "{text:?} is not in:\n{}", self.stderr);
        self
    }

    /// Bad input, with `text` in the message.
    #[track_caller]
    pub fn refuses(self, text: &str) -> Self {
        self.exits(2).tells(text)
    }
}
