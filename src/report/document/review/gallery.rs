//! The review's section of `report.html`: the summary, and the clearest blunders on their boards.

use minijinja::{Environment, Value, context};

use super::ReviewSummary;
use crate::Result;
use crate::engine::scene::Scene;
use crate::report::analysis::Analysis;
use crate::report::analysis::review::{Example, Review};
use crate::report::{mark, picture};
use crate::run::replay::Recording;

pub fn html(summary: &ReviewSummary, tables: Vec<Value>, analysis: &Analysis) -> Result<String> {
    let examples = analysis.review.iter().flat_map(Review::examples);
    let section = context! {
        findings => summary.findings.clone(),
        tables => tables,
        titles => summary.tables.iter().map(|table| table.title.clone()).collect::<Vec<_>>(),
        figures => examples.map(|example| figure(example, analysis)).collect::<Result<Vec<_>>>()?,
    };
    // The name's extension turns escaping on.
    let template = include_str!("section.html");
    Ok(Environment::new().render_named_str("section.html", template, section).expect("the template is valid"))
}

fn figure(Example { loss, diagnosis, mistake }: &Example, analysis: &Analysis) -> Result<Value> {
    let mut recording = Recording::numbered(&analysis.results, loss.number)?;
    let text = mark::explain(&mut recording, *diagnosis);
    let scene = recording.until(mistake.ply as usize)?.last_scene()?;
    let board = picture::draw(&Scene { caption: String::new(), key: Vec::new(), ..scene });
    Ok(context! {
        game => loss.number,
        title => analysis.at_point(recording.title, loss.series.condition.point),
        text => text,
        svg => Value::from_safe_string(board.svg()),
    })
}
