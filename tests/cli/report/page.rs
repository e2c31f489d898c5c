//! `report.html`.

use super::{DEPTH_SWEEP, run};
use crate::sandbox::Sandbox;

#[test]
fn the_page_opens_with_the_findings_and_needs_no_other_file() {
    let lab = Sandbox::new();
    run(&lab, DEPTH_SWEEP).ok();
    let page = lab.read("out/report.html");
    let sections = ["findings", "tables", "charts", "replays", "method"];
    assert!(sections.map(|id| page.find(&format!("<section id=\"{id}\">")).unwrap()).is_sorted());
    assert!(page.contains("<svg") && !page.contains("src=\"") && !page.contains("<link"));
}
