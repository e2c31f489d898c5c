//! `aliases.csv`: the name that each student has on the public page. The grader may edit it.

use std::collections::BTreeMap;
use std::path::Path;

use crate::jobs::course::secret;
use crate::report::csv::{self, defuse, restore};
use crate::spec::Sheet;
use crate::{Digest, Outputs, Result, Rng, Source};

const FILE: &str = "aliases.csv";
const FILE_LIMIT: u64 = 1 << 20;
const COLOURS: &str =
    "Amber Azure Bronze Cobalt Copper Coral Crimson Golden Indigo Ivory Jade Lilac Olive Scarlet Silver Teal";
const ANIMALS: &str = "Badger Bison Crane Dolphin Falcon Ferret Gecko Heron Ibex Jackal Koala Lemur Lynx Marten Narwhal \
                       Ocelot Otter Panda Puffin Quail Raven Salmon Tapir Walrus";

#[derive(Default)]
pub struct Aliases(BTreeMap<String, String>);

impl Aliases {
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(FILE);
        path.exists().then(|| Self::parse(&Source::open(&path, FILE_LIMIT)?)).transpose()
    }

    fn parse(source: &Source) -> Result<Self> {
        let (sheet, mut aliases) = (Sheet::read(source)?, BTreeMap::new());
        let [Some(bot), Some(alias)] = ["bot", "alias"].map(|name| sheet.column(name)) else {
            return Err(source
                .error(sheet.header.span, "the first line must name the columns bot and alias")
                .remedy("make it bot,alias"));
        };
        for row in sheet.rows {
            let [bot, alias] = [bot, alias].map(|column| restore(row.cell(column)).to_owned());
            if [&bot, &alias].iter().any(|cell| cell.contains(char::REPLACEMENT_CHARACTER)) {
                return Err(source.error(row.span, "this line is not UTF-8").remedy("save the file as CSV UTF-8"));
            } else if aliases.contains_key(&bot) || aliases.values().any(|known| *known == alias) {
                return Err(source
                    .error(row.span, "this bot or this alias is listed twice")
                    .remedy("give each bot one alias of its own"));
            } else if !alias.is_empty() {
                aliases.insert(bot, alias);
            }
        }
        Ok(Self(aliases))
    }

    /// Gives an alias to each of `bots` that has none, by chance so that nobody can work it out, and saves the file.
    pub fn complete<'a>(&mut self, bots: impl Iterator<Item = &'a str>, outputs: &Outputs<'_>) -> Result<()> {
        let mut rng = Rng::new(Digest::of("aliases"), secret::draw());
        let (words, known) = ([COLOURS, ANIMALS].map(|words| words.split(' ').collect::<Vec<_>>()), self.0.len());
        for bot in bots {
            while !self.0.contains_key(bot) {
                let [colour, animal] = words.each_ref().map(|words| words[rng.below(words.len())]);
                let alias = format!("{colour} {animal} {}", rng.between(10, 99));
                self.0.extend(self.0.values().all(|known| *known != alias).then(|| (bot.into(), alias)));
            }
        }
        let rows = self.0.iter().map(|(bot, alias)| [defuse(bot), defuse(alias)]);
        let text = csv::in_memory(std::iter::once(["bot".into(), "alias".into()]).chain(rows));
        if self.0.len() > known { outputs.write(FILE, text) } else { Ok(()) }
    }

    pub fn bots(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    /// A built-in bot keeps its name.
    pub fn of<'a>(&'a self, bot: &'a str) -> &'a str {
        self.0.get(bot).map_or(bot, String::as_str)
    }
}
