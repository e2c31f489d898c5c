//! What a test came to: each bot's score, and what each later bot has fixed and broken, with the boards.

use indexmap::IndexSet;
use serde::Serialize;

use super::Reply;
use super::file::Case;
use crate::engine::Game;
use crate::engine::scene::PlayerNames;
use crate::games::lightcycle::picture::word;
use crate::games::lightcycle::tron::Tron;
use crate::outside::{self, FAULT_LOG};
use crate::report::csv::{defuse, in_memory};
use crate::report::document::{Figure, Gallery, field, listed};
use crate::report::{Document, Table, mark};
use crate::{Outputs, Result, numbers};

pub const CSV: &str = "test.csv";
pub const PAGE: &str = "report.html";
/// In each gallery.
const MOST_FIGURES: usize = 12;

/// How a bot did on the positions of a suite that have a winning move.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TestRow {
    /// As it was given.
    pub bot: String,
    /// The positions in which it played a winning move.
    pub right: u64,
    /// The others, with those of its faults.
    pub wrong: u64,
    /// Those in which it was late, crashed or made an illegal move.
    pub faults: u64,
    /// Those that it gets right, and the first bot wrong.
    pub fixed: u64,
    /// Those that it gets wrong, and the first bot right.
    pub broken: u64,
}

#[derive(Serialize)]
struct CsvRow {
    position: usize,
    bot: String,
    r#move: Option<char>,
    correct: bool,
    fault: Option<String>,
}

pub struct Summary<'a> {
    pub cases: &'a [Case],
    pub bots: &'a [String],
    /// By bot, and then by case.
    pub replies: Vec<Vec<Reply>>,
}

impl Summary<'_> {
    fn is_right(&self, bot: usize, case: usize) -> bool {
        self.replies[bot][case].is_right(&self.cases[case])
    }

    /// The cases that have a winning move, and are `wanted`.
    fn scored(&self, wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..self.cases.len()).filter(|&case| !self.cases[case].winning.is_empty() && wanted(case)).collect()
    }

    fn fixed_and_broken(&self, bot: usize) -> [Vec<usize>; 2] {
        [true, false].map(|now| self.scored(|case| self.is_right(bot, case) == now && self.is_right(0, case) != now))
    }

    pub fn row(&self, bot: usize) -> TestRow {
        let count = |wanted: &dyn Fn(usize) -> bool| self.scored(wanted).len() as u64;
        let [right, wrong] = [true, false].map(|right| count(&|case| self.is_right(bot, case) == right));
        let [fixed, broken] = self.fixed_and_broken(bot).map(|cases| cases.len() as u64);
        let faults = count(&|case| self.replies[bot][case].played().is_err());
        TestRow { bot: self.bots[bot].clone(), right, wrong, faults, fixed, broken }
    }

    pub fn document(&self, title: String) -> Document {
        let (mut document, all) = (Document::titled(title), self.scored(|_| true).len() as u64);
        for (bot, name) in self.bots.iter().enumerate() {
            let TestRow { right, faults, fixed, broken, .. } = self.row(bot);
            let mut text = format!("{name} finds a winning move in {right} of {}.", numbers::counted(all, "position"));
            if bot > 0 {
                text += &format!(" Compared with {}, it has fixed {fixed} and broken {broken}.", self.bots[0]);
                let [fixed, broken] = self.fixed_and_broken(bot);
                document.galleries.push(self.gallery(format!("Broken by {name}"), &broken, bot, Some(0)));
                document.galleries.push(self.gallery(format!("Fixed by {name}"), &fixed, 0, Some(bot)));
            }
            if faults > 0 {
                text += &format!(" In {faults} it was late, crashed or made an illegal move, which counts as wrong.");
            }
            document.findings.push(text);
        }
        // A page opens with the first finding, which should be on what has changed.
        document.findings.rotate_left(1);
        let last = self.bots.len() - 1;
        let wrong = self.scored(|case| !self.is_right(0, case) && !self.is_right(last, case));
        let still = if last > 0 { "Still missed" } else { "Missed" };
        document.galleries.push(self.gallery(format!("{still} by {}", self.bots[last]), &wrong, last, None));
        document.galleries.retain(|gallery| !gallery.figures.is_empty());
        if let lost @ 1.. = self.cases.len() as u64 - all {
            let lost = numbers::counted(lost, "other position");
            document.findings.push(format!("No move wins in the {lost}, so they are not scored."));
        }
        document.method.push("A suite finds bugs. To learn which bot is stronger, play games with lab run.".into());
        document.tables.push(self.table());
        document
    }

    fn table(&self) -> Table {
        let mut table = Table::new("Positions with the right move", CSV);
        let themes: IndexSet<_> = self.cases.iter().filter_map(|case| case.theme.as_deref()).collect();
        for theme in themes.into_iter().map(Some).chain([None]) {
            let cases = self.scored(|case| theme.is_none() || self.cases[case].theme.as_deref() == theme);
            let right = self.bots.iter().enumerate().map(|(bot, name)| {
                field(name, cases.iter().filter(|&&case| self.is_right(bot, case)).count().to_string())
            });
            let figures = [field("Positions", cases.len().to_string())].into_iter().chain(right);
            table.add(vec![field("Theme", theme.unwrap_or("all"))], figures.collect());
        }
        table
    }

    /// The moves of the bot that is `wrong`, each beside that of the one that is `right`, or else a winning one.
    fn gallery(&self, title: String, cases: &[usize], wrong: usize, right: Option<usize>) -> Gallery {
        let figure = |&index: &usize| {
            let (Case { position, line, winning, theme, .. }, names) = (&self.cases[index], PlayerNames::default());
            let theme = theme.as_ref().map(|theme| format!(", {theme}")).unwrap_or_default();
            let mut text = format!(
                "Position {line} (line {}{theme}), player {} to move:",
                line + 1,
                Tron::to_move(position).number()
            );
            for bot in [wrong].into_iter().chain(right) {
                let (name, reply) = (&self.bots[bot], &self.replies[bot][index]);
                let error = reply.entry.as_ref().map(|entry| format!(", {}", entry.cause_and_detail().0));
                text += &match reply.played() {
                    Ok(mv) => format!(" {name} moves {}.", word(mv)),
                    Err(fault) => format!(" {name} has a fault ({fault}{}).", error.unwrap_or_default()),
                };
            }
            text += &format!(" Winning: {}.", listed(winning.iter().map(|&mv| word(mv).into())));
            let played = |bot: usize| self.replies[bot][index].played().ok();
            let moves = [(played(wrong), false), (right.and_then(played).or(winning.first().copied()), true)];
            let scene = Tron::scene(position, None, &names);
            let board = |(mv, wins): (Option<_>, _)| Some(mark::with_move(position, &scene, &names, mv?, wins));
            Figure { text, boards: moves.into_iter().filter_map(board).collect(), game: None }
        };
        let figures: Vec<_> = cases.iter().take(MOST_FIGURES).map(figure).collect();
        Gallery { title: format!("{title}: {}", numbers::counted(cases.len() as u64, "position")), figures }
    }

    pub fn write(&self, document: &Document, outputs: &Outputs<'_>) -> Result<()> {
        let rows = self.cases.iter().enumerate().flat_map(|(index, case)| {
            self.bots.iter().zip(&self.replies).map(move |(bot, replies)| CsvRow {
                position: case.line,
                bot: defuse(bot).into(),
                r#move: replies[index].played().ok().map(|mv| mv.letter()),
                correct: replies[index].is_right(case),
                fault: replies[index].played().err().map(Into::into),
            })
        });
        outputs.write(CSV, in_memory(rows))?;
        let mut log = Vec::new();
        self.replies.iter().flatten().flat_map(|reply| &reply.entry).for_each(|entry| entry.add_to(&mut log));
        if log.is_empty() {
            outputs.remove(FAULT_LOG)?
        } else {
            outputs.write(FAULT_LOG, outside::log_text(&log))?
        }
        outputs.write(PAGE, document.page(&[], Vec::new())?)
    }
}
