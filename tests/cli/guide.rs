//! The pages of `docs/guide/`, followed in order as a reader would.
//!
//! A code block with `file=NAME` is saved, each line of a `sh` block is run, and each line of a `text`
//! block must be in what the commands before it printed. A run that takes minutes is cut short.

use std::path::Path;
use std::process::Command;

use crate::sandbox::{Ran, Sandbox};

const PAGES: [&str; 6] =
    ["check-my-bot", "improve-my-bot", "sweep-and-write-up", "unseen-maps", "run-a-class", "your-own-game"];
/// It starts in an empty folder.
const LEARNING_PAGE: &str = "learn-a-value";

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
#[ignore = "plays thousands of games with Python bots, and needs LaTeX"]
fn every_command_of_the_guide_prints_what_the_guide_says() {
    follow(&PAGES);
}

#[test]
#[ignore = "plays a thousand games with a Python bot, and needs numpy and LaTeX"]
fn the_guide_goes_from_training_to_a_write_up() {
    let lab = follow(&[LEARNING_PAGE]);
    let summary = lab.rows("results/alpha/summary.csv");
    assert!(summary.iter().all(|row| [&row["timeouts"], &row["crashes"], &row["illegal"]] == ["0"; 3]), "{summary:?}");
    Ran::of(Command::new("pdflatex").args(["-halt-on-error", "writeup.tex"]).current_dir(lab.path(""))).ok();
}

fn follow(pages: &[&str]) -> Sandbox {
    let (lab, folder) = (Sandbox::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/guide"));
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), PAGES.len() + 1);
    let programs = Path::new(env!("CARGO_BIN_EXE_lab")).parent().unwrap().display();
    let (path, mut printed) = (format!("{programs}:{}", std::env::var("PATH").unwrap()), String::new());
    for page in pages {
        let text = std::fs::read_to_string(folder.join(format!("{page}.md"))).unwrap();
        for (kind, block) in text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()) {
            if let Some((_, file)) = kind.split_once("file=") {
                lab.write(file, block);
            } else if kind == "sh" {
                printed.clear();
                for line in block.lines() {
                    let code = line.split_once("# exits with ").map_or(0, |(_, code)| code.parse().unwrap());
                    let short = line.replace("# takes minutes", "--time-limit 10s || [ $? -ge 3 ]");
                    let mut shell = Command::new("sh");
                    shell.args(["-c", &short]).current_dir(lab.path("")).env("PATH", &path);
                    let author = ["AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL"];
                    let ran = Ran::of(shell.envs(author.map(|name| (format!("GIT_{name}"), "student"))));
                    let Ran { stdout, stderr, .. } = ran.exits(code);
                    printed += &words(&(stdout + &stderr));
                }
            } else {
                for line in block.lines().map(words).filter(|line| line != "...") {
                    assert!(printed.contains(&line), "{page} says {line:?}, but the lab printed:\n{printed}");
                }
            }
        }
    }
    lab
}
