//! Users' names stay text in every output.

use std::process::Command;

use super::run;
use crate::sandbox::{Ran, Sandbox};

const NAMES: [&str; 6] = ["=1+1", "<b>x", "a_b&c%", "Zoë, \"v2\"", "[${x}|中", "<!--<script>"];

pub fn run_with_awkward_names(lab: &Sandbox) {
    lab.write("maps/@<i>m&$#,.txt", "#####\n#1  #\n#   #\n#  2#\n#####\n");
    let tables: String = NAMES.iter().map(|name| format!("[bots.'{name}']\nkind = 'random'\n")).collect();
    let players = NAMES.map(|name| format!("'{name}'")).join(", ");
    run(lab, &format!("title = '<b>x</b> & 100%'\ngames = 4\nplayers = [{players}]\nmaps = ['maps/*.txt']\n{tables}"))
        .ok();
}

#[test]
fn awkward_names_stay_text() {
    let lab = Sandbox::new();
    run_with_awkward_names(&lab);
    for file in ["games", "summary", "ratings", "cross_table", "verdicts"] {
        let rows = lab.rows(&format!("out/{file}.csv"));
        let cells: Vec<&String> = rows.iter().flatten().flat_map(|(column, cell)| [column, cell]).collect();
        assert!(!cells.iter().any(|cell| cell.starts_with(['=', '@'])), "{file}");
        assert!(["'=1+1"].iter().chain(&NAMES[1..]).all(|name| cells.iter().any(|cell| cell == name)), "{file}");
    }
    for file in ["report.html", "report.md", "plots/ratings.svg"] {
        let text = lab.read(&format!("out/{file}"));
        assert!(text.contains("&lt;b&gt;x") && text.contains("a_b&amp;c%"), "{file}");
        assert!(!["<b>", "<i>", "<!--"].iter().any(|markup| text.contains(markup)), "{file}");
    }
    run(&lab, "players = ['../x']\nopponents = ['wall']\n[bots.'../x']\nkind = 'random'").refuses("looks like a path");
    assert!(lab.read("out/tables.tex").contains(r"a\_b\&c\%"));
}

#[test]
#[ignore = "needs pdflatex"]
fn the_tables_compile_alone_and_inside_a_paper() {
    let lab = Sandbox::new();
    run_with_awkward_names(&lab);
    lab.write(
        "out/paper.tex",
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{tables}\typeout{carried on}\end{document}",
    );
    let compile = |file: &str| {
        let flags = ["-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", file];
        Ran::of(Command::new("pdflatex").args(flags).current_dir(lab.path("out"))).ok().prints("Output written")
    };
    compile("tables.tex");
    compile("paper.tex").prints("carried on");
}
