//! `report.html`: its order, and how a browser lays it out on a desktop, a phone and paper.

use serde_json::{Value, json};

use super::viewer::in_chromium;
use super::{DEPTH_SWEEP, run};
use crate::sandbox::Sandbox;

const DARK: &[&str] = &["--blink-settings=preferredColorScheme=0"];
/// Its 18 points make a long table.
const WIDE_SWEEP: &str = r#"
games = 20
players = ["mine"]
opponents = ["wall"]
maps = ["empty_room", "center_block", "diagonal_blocks"]
bots.mine = { kind = "alphabeta", eval = "blend" }
sweep.mine = { depth = [1, 2, 3], scale = ["cells", "unit"], alpha = [0.0, 0.5, 1.0] }
"#;

fn sweep() -> Sandbox {
    let lab = Sandbox::new();
    run(&lab, WIDE_SWEEP).ok();
    lab
}

/// One bot passes, one crashes at every move, and one cannot start.
fn class() -> Sandbox {
    let lab = Sandbox::new();
    lab.write(
        "class/crashes_with_a_very_long_name_for_a_student/bots.py",
        "class StudentBot:\n    def decide(self, asp):\n        raise ValueError\n",
    );
    lab.write("class/typo/bots.py", "class StudentBot(:\n");
    let spec = "games = 40\nplayers = ['ta1', 'class/*/bots.py']\nopponents = ['random', 'wall']
maps = ['small_room', 'empty_room']\nexpect = { opponent = 'random', at_least = '65%' }";
    run(&lab, spec).exits(3);
    lab
}

#[test]
fn the_page_opens_with_the_answer_and_the_main_chart_and_needs_no_other_file() {
    let lab = Sandbox::new();
    run(&lab, DEPTH_SWEEP).ok();
    let page = lab.read("out/report.html");
    let parts = ["answer", "chart-sweep", "tables", "charts", "replays", "method"];
    assert!(parts.map(|id| page.find(&format!(" id=\"{id}\"")).unwrap()).is_sorted());
    assert!(page.contains("<svg") && !page.contains("src=\"") && !page.contains("<link"));
    assert!(page.contains("The same in every row: Bot mine; Opponent wall; Games 60."));
    assert!(lab.read("out/tables.tex").contains("\\label{tab:spec:results}"));
}

#[test]
fn the_method_leaves_out_settings_that_changed_no_game() {
    let lab = Sandbox::new();
    run(&lab, DEPTH_SWEEP).ok();
    let report = lab.read("out/report.md");
    let line = |bot: &str| report.lines().find(|line| line.starts_with(&format!("- {bot}: "))).unwrap();
    assert!(line("mine").contains("depth swept") && line("mine").contains("eval = voronoi"), "{}", line("mine"));
    assert!(!line("mine").contains("alpha =") && !line("mine").contains("w_"), "{}", line("mine"));
    assert_eq!(line("wall"), "- wall: kind = wall.");
}

#[test]
fn a_class_of_any_size_has_a_row_for_each_bot_with_the_failures_first() {
    let lab = Sandbox::new();
    let bots: Vec<String> = (0..450).map(|number| format!("bot{number}")).collect();
    let tables: String = bots.iter().map(|bot| format!("bots.{bot}.kind = 'random'\n")).collect();
    let claim = "expect = [{ at_most = '99.9%' }, { bot = 'bot449', at_least = '99.9%' }]";
    let ran =
        run(&lab, &format!("games = 8\nplayers = {bots:?}\nopponents = 'ta1'\nmaps = 'small_room'\n{tables}{claim}"));
    assert!(bots.iter().all(|bot| ran.stdout.contains(&format!("{bot} "))));
    let page = lab.read("out/report.html");
    let roster = page.split_once("<tbody>").unwrap().1.split_once("</tbody>").unwrap().0;
    assert_eq!(roster.matches("<tr").count(), 450);
    let first = roster.split_once("</tr>").unwrap().0;
    assert!(
        first.contains("bot449") && first.contains("Fails to score at least 99.9% on average against ta1"),
        "{first}"
    );
}

/// The layout as it opens and with everything unfolded, the downloads, and the layout on paper.
fn browse(lab: &Sandbox, width: u32, flags: &[&str], downloads: bool) -> [Value; 4] {
    let script = format!("const withDownloads = {downloads};\n{}", include_str!("page.js"));
    in_chromium(lab, width, &script, flags).try_into().unwrap()
}

fn number(state: &Value, key: &str) -> f64 {
    state[key].as_f64().unwrap()
}

fn tables(state: &Value) -> &[Value] {
    state["tables"].as_array().unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn a_desktop_shows_the_answer_first_and_no_column_is_cut_off_there_or_on_paper() {
    for (lab, is_class) in [(sweep(), false), (class(), true)] {
        let [screen, unfolded, _, paper] = &browse(&lab, 1280, &[], false);
        if is_class {
            assert!(tables(screen)[0]["rows"] == 3 && number(&tables(screen)[0], "top") < 400.0, "{screen}");
            assert_eq!(screen["failed"], json!(["typo", "crashes_with_a_very_long_name_for_a_student"]));
        } else {
            assert!(number(screen, "answer") < number(screen, "chart") && number(screen, "chart") < 350.0, "{screen}");
            assert!(tables(screen).len() < tables(unfolded).len() && screen["best"].as_array().unwrap().len() == 1);
        }
        for state in [unfolded, paper] {
            assert!(
                state["overflows"] == false && tables(state).iter().all(|table| table["cut"] == json!([])),
                "{state}"
            );
        }
        assert!(tables(paper).len() == tables(unfolded).len() && paper["buttons"] == 0, "{paper}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_phone_shows_settings_with_their_result_and_legible_charts() {
    for lab in [sweep(), class()] {
        let [_, unfolded, ..] = &browse(&lab, 390, &["--hide-scrollbars"], false);
        assert!(unfolded["overflows"] == false && number(unfolded, "chartText") >= 10.5, "{unfolded}");
        for table in tables(unfolded) {
            let id = table["id"].as_str().unwrap();
            let result = if id.contains("differences") || id.contains("fresh") { "Difference" } else { "Win rate" };
            assert!(!table["cut"].as_array().unwrap().iter().any(|cut| cut == result || cut == "Reason"), "{table}");
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_dark_theme_is_legible_and_downloads_and_paper_stay_white() {
    for (lab, chart, table) in [(sweep(), "sweep", "results"), (class(), "matchups", "each-bot")] {
        let [_, unfolded, files, paper] = &browse(&lab, 1280, DARK, true);
        assert!(number(unfolded, "paper") < 0.02 && number(unfolded, "contrast") > 4.5, "{unfolded}");
        assert!(number(paper, "paper") > 0.99 && number(paper, "contrast") > 4.5, "{paper}");
        assert_eq!(files.as_object().unwrap().len() as f64, number(unfolded, "buttons"));

        let text = |file: String| files[file].as_str().unwrap();
        assert_eq!(text(format!("{chart}.svg")), lab.read(&format!("out/plots/{chart}.svg")).trim_end());
        let picture = &files[format!("{chart}.png")];
        assert!(picture["width"] == 2375 && picture["corner"] == 255 && number(picture, "dark") > 5000.0, "{picture}");
        let rows = lab.write("saved.csv", text(format!("{table}.csv"))).rows("saved.csv");
        assert!(
            rows.len() == if table == "results" { 18 } else { 3 } && rows[2]["Win rate"].ends_with('%'),
            "{rows:?}"
        );
        let float = text(format!("{table}.tex")).split_once("\\begin{table}").unwrap().1.replace("\n\\labend\n", "");
        assert!(float.contains(&format!("\\label{{tab:spec:{table}}}")) && lab.read("out/tables.tex").contains(&float));
    }
}
