//! The rubric as an autograder has it: for one submission, and with no path that leads out of the zip file.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::{Package, SPEC_FILE};
use crate::jobs::course::bot_files::{self, BotFile};
use crate::jobs::course::file_name;
use crate::outside::{Bridge, PYTHON, PrivatePaths};
use crate::report::csv;
use crate::spec::{BOOK_FILE, BotSpec, COURSE_FILE, Experiment, Maps, MapsEntry};
use crate::{Error, Params, Result, Value};

/// The spec's keys that are made anew, or that grading has no use for.
const REPLACED: [&str; 7] = ["instances", "sweep", "baseline", "stop", "tune", "charts", "opponents_each"];
/// A bot's keys that speak of the grader's machine.
const LOCAL: [&str; 4] = ["interpreter", "wrapper", "readable", "files"];

type Table = BTreeMap<String, Value>;

fn table(json: &serde_json::Value) -> Table {
    Table::deserialize(json).expect("a resolved spec is made of tables")
}

impl Package {
    pub fn add_spec(&mut self, experiment: &Experiment) -> Result<()> {
        let (bots, mut spec) = (&experiment.points[0].bots, table(&experiment.resolved));
        spec.retain(|key, _| !REPLACED.contains(&&**key));
        let students: Vec<&BotSpec> =
            experiment.players.iter().map(|name| &*bots[name]).filter(|bot| bot.kind == PYTHON).collect();
        let Some(student) = students.first().filter(|_| experiment.problem.trial.is_pair()) else {
            return Err(Error::bad_input("an autograder grades a Python bot, and the spec's players have none")
                .remedy("set players = [\"submissions/*/bots.py\"], whether or not there are submissions yet"));
        };
        // Where each student has a file of their own name, Gradescope gets the course's.
        let file = |bot: &BotSpec| bot.params.text("path").rsplit('/').next().unwrap_or_default().to_owned();
        let is_shared = |name: &String| {
            students.iter().all(|bot| file(bot).eq_ignore_ascii_case(name) && *name != format!("{}.py", bot.name))
        };
        let file = Some(file(student)).filter(|name| is_shared(name) && name.ends_with(".py") && !name.contains('*'));
        // As a pattern, it finds a bot that is nested, and gives one that is missing a result.
        let pattern = format!("../submission*/{}", file.as_deref().unwrap_or(COURSE_FILE));
        let mut keys = self.keys_of(student, experiment);
        keys.retain(|key, _| key != "kind" && key != "path");

        let mut tables = Table::from([(pattern.clone(), Value::Table(keys))]);
        let private = experiment.class.private_paths(None);
        for name in &experiment.opponents {
            tables.insert(name.clone(), Value::Table(self.add_opponent(&bots[name], experiment, &private)?));
        }
        let maps: Vec<Value> =
            experiment.maps.iter().enumerate().map(|(index, entry)| self.add_maps(index, entry)).collect();
        let claims = self.claims(spec.remove("expect"));
        let made = [
            ("players", [pattern].into()),
            ("bots", Value::Table(tables)),
            ("maps", maps.into()),
            ("expect", claims.into()),
        ];
        spec.extend(made.map(|(key, value)| (key.into(), value)));
        let text =
            toml::Table::from_iter(spec.into_iter().map(|(key, value)| (key, value.to_toml_value()))).to_string();
        self.files.push(BotFile::new(SPEC_FILE, text));
        Ok(())
    }

    fn claims(&mut self, written: Option<Value>) -> Vec<Value> {
        let mut claims = if let Some(Value::List(claims)) = written { claims } else { Vec::from_iter(written) };
        for claim in claims.extract_if(.., |claim| matches!(claim, Value::Table(keys) if keys.contains_key("bot"))) {
            self.warnings
                .push(format!("{claim} is left out, as the autograder knows no student by name: use with_file"));
        }
        claims
    }

    fn keys_of(&mut self, bot: &BotSpec, experiment: &Experiment) -> Table {
        let mut keys = table(&experiment.resolved["bots"][&bot.name]);
        for (key, value) in keys.extract_if(.., |key, _| bot.outside && LOCAL.contains(&&**key)) {
            self.warnings.extend((value != "python3".into()).then(|| {
                format!("{key} = {} is left out: the autograder has Ubuntu's python3 with numpy, and what you add to setup.sh", value.to_toml())
            }));
        }
        keys
    }

    fn add_opponent(&mut self, bot: &BotSpec, experiment: &Experiment, private: &PrivatePaths) -> Result<Table> {
        let (mut keys, folder) = (self.keys_of(bot, experiment), format!("bots/{}", file_name(&bot.name)));
        let located = |key| bot.params.get(key).and_then(|_| bot.params.path(key).ok());
        let (key, path) = match (&*bot.kind, located("model").filter(|path| path.is_file())) {
            (PYTHON, _) => ("path", bot.params.path("path")?),
            _ if bot.outside => {
                let bridge = Bridge::unrecorded(0, experiment.move_timeout, None);
                let params = bot.params.clone().with("sandbox", false);
                ("folder", bridge.program(&experiment.problem, &bot.name, &bot.kind, &params)?.folder().into())
            }
            (_, Some(model)) => ("model", model),
            _ => return Ok(keys),
        };
        let file = path.file_name().filter(|_| !path.is_dir()).unwrap_or_default();
        let home = path.parent().filter(|_| !path.is_dir()).unwrap_or(&path).join(".").canonicalize();
        let rubric = experiment.spec_file.as_ref().and_then(|file| Path::new(&file.path).canonicalize().ok());
        if bot.outside && rubric.zip(home.ok()).is_none_or(|(rubric, home)| rubric.starts_with(home)) {
            self.beside_rubric.push((bot.name.clone(), folder.clone()));
        }
        let files = match key {
            "model" => {
                vec![BotFile::new(file, std::fs::read(&path).map_err(|cause| Error::io("read", &path, &cause))?)]
            }
            _ => bot_files::read(&path, private)?,
        };
        self.files.extend(files.into_iter().map(|file| BotFile { path: Path::new(&folder).join(file.path), ..file }));
        let inner = if key == "model" { file.into() } else { bot_files::inner_path(&path, private) };
        keys.insert(key.into(), format!("{folder}/{}", inner.display()).replace('\\', "/").into());
        Ok(keys)
    }

    /// The table that stands for `entry`. Its maps keep their text, and so their starts.
    fn add_maps(&mut self, index: usize, entry: &MapsEntry) -> Value {
        let keys = match &entry.maps {
            Maps::Fresh { family, options } => options.clone().with("generate", &**family),
            Maps::Set { family, options, count, seed } => {
                options.clone().with("generate", &**family).with("count", *count as i64).with("seed", *seed as i64)
            }
            Maps::Listed(maps) => {
                let (folder, mut book) = (format!("maps/{}", index + 1), vec![["map".to_owned(), "starts".into()]]);
                for (map, name) in maps.iter().map(|map| (map, file_name(&map.name))) {
                    self.files.push(BotFile::new(format!("{folder}/{name}.txt"), map.source.text()));
                    book.extend(map.book.iter().map(|row| [name.clone(), row.starts.clone()]));
                }
                self.files.extend(
                    (book.len() > 1).then(|| BotFile::new(format!("{folder}/{BOOK_FILE}"), csv::in_memory(book))),
                );
                Params::default().with("maps", format!("{folder}/*.txt"))
            }
        };
        let keys = entry.starts.into_iter().fold(keys, |keys, starts| keys.with("starts", starts.name()));
        keys.with("label", &*entry.label).with("withheld", entry.withheld).to_value()
    }
}
