//! The review's section of `report.html`: the summary, and the clearest blunders on their boards.

use minijinja::{Value, context};

use super::ReviewSummary;
use crate::Result;
use crate::engine::scene::Scene;
use crate::report::analysis::Analysis;
use crate::report::analysis::review::{Example, Review};
use crate::report::document::{Document, html, tidy};
use crate::report::{mark, picture};
use crate::run::replay::Recording;

/// What `review.html` shows.
pub fn section(document: &Document, summary: &ReviewSummary, analysis: &Analysis) -> Result<Value> {
    let examples = analysis.review.iter().flat_map(Review::examples);
    let mut tables = tidy::all(&summary.tables);
    tables.iter_mut().for_each(|table| table.relabel(&analysis.results.charts));
    Ok(context! {
        findings => &summary.findings,
        tables => tables.iter().map(|table| html::table(document, table)).collect::<Value>(),
        figures => examples.map(|example| figure(example, analysis)).collect::<Result<Vec<_>>>()?,
    })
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
