//! `report.html`, and its replay viewer in a browser.

use std::os::unix::fs::MetadataExt;
use std::process::Command;

use serde_json::Value;

use super::{DEPTH_SWEEP, names, run};
use crate::sandbox::{Ran, Sandbox};

#[test]
fn the_page_opens_with_the_findings_and_needs_no_other_file() {
    let lab = Sandbox::new();
    run(&lab, DEPTH_SWEEP).ok();
    let page = lab.read("out/report.html");
    let sections = ["findings", "tables", "charts", "replays", "method"];
    assert!(sections.map(|id| page.find(&format!("<section id=\"{id}\">")).unwrap()).is_sorted());
    assert!(page.contains("<svg") && !page.contains("src=\"") && !page.contains("<link"));
}

/// What the page shows at first and after each key.
fn press(lab: &Sandbox, keys: &[&str]) -> Vec<Value> {
    let script = format!("<script>const keys = {keys:?};\n{}</script>", include_str!("press_keys.js"));
    lab.write("driven.html", lab.read("out/report.html").replace("</body>", &script));
    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync", "--dump-dom"]);
    chromium.args(["--disable-background-networking", "--disable-component-update"]);
    // Chromium refuses to run as root inside its sandbox.
    if lab.path("driven.html").metadata().unwrap().uid() == 0 {
        chromium.arg("--no-sandbox");
    }
    chromium.arg(format!("--user-data-dir={}", lab.path("profile").display())).arg(lab.path("driven.html"));
    let page = Ran::of(&mut chromium).ok().stdout;
    let (_, seen) = page.split_once("<xmp id=\"seen\">").expect("the page's scripts ran");
    serde_json::from_str(seen.split_once("</xmp>").unwrap().0).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn the_viewer_steps_through_the_recorded_games_by_keyboard() {
    let lab = Sandbox::new();
    names::run_with_awkward_names(&lab);
    let seen = press(&lab, &["ArrowRight", "ArrowLeft", "v", "v", "End", "Home", "n"]);
    let [start, stepped, back, overlaid, plain, end, home, next] = &seen[..] else { panic!("{seen:?}") };
    let text = |state: &Value, key: &str| state[key].as_str().unwrap().to_owned();

    let title = text(start, "title");
    let number: usize = title["Game ".len()..title.find(':').unwrap()].parse().unwrap();
    let game = &lab.rows("out/games.csv")[number];
    assert!(game["score"] == "0" && title.contains("loses to"), "{title}");
    assert!(text(stepped, "caption").starts_with("Step 1 of"));
    assert!(text(end, "caption").starts_with(&format!("Step {0} of {0}.", game["plies"])));

    assert_eq!(start["cells"].as_array().unwrap().len(), 25);
    assert!([back, plain, home].iter().all(|state| *state == start));
    assert!([stepped, overlaid, end].iter().all(|state| state["cells"] != start["cells"]));
    assert_ne!(next["title"], start["title"]);
    assert_eq!(start["heading"], "<b>x</b> & 100%");
}
