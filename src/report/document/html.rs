//! `report.html`: one file that needs nothing else.

use minijinja::{Environment, Value, context};

use super::{Document, Table};
use crate::report::plots::Plot;

/// Charts beyond this are only named, which keeps the page small.
const MOST_CHART_BYTES: usize = 1_500_000;

/// `review` is the review's section and `replays` the viewer's data, if there are any.
pub fn text(document: &Document, plots: &[Plot], review: Option<String>, replays: Option<serde_json::Value>) -> String {
    let mut room = MOST_CHART_BYTES;
    let chart = |plot: &Plot| {
        let svg = Some(plot.image.svg()).filter(|svg| svg.len() <= room).unwrap_or_default();
        room -= svg.len();
        context! { title => plot.title.clone(), file => plot.file("svg"), svg => Value::from_safe_string(svg) }
    };
    // Inside a script element, only a less-than sign can start markup.
    let replays = replays.map(|data| data.to_string().replace('<', "\\u003c")).unwrap_or_default();
    let page = context! {
        title => document.title.clone(),
        status => document.status.clone().unwrap_or_default(),
        findings => document.findings.clone(),
        tuned => document.tuned.clone().unwrap_or_default(),
        warnings => document.warnings.clone(),
        tables => document.tables.iter().map(table).collect::<Vec<_>>(),
        charts => plots.iter().map(chart).collect::<Vec<_>>(),
        method => document.method.clone(),
        review => Value::from_safe_string(review.unwrap_or_default()),
        replays => Value::from_safe_string(replays),
        style => Value::from_safe_string(include_str!("page.css").into()),
        script => Value::from_safe_string(include_str!("viewer/viewer.js").into()),
    };
    // The name's extension turns escaping on.
    Environment::new().render_named_str("page.html", include_str!("page.html"), page).expect("the template is valid")
        + "\n"
}

pub(super) fn table(table: &Table) -> Value {
    context! {
        title => table.title.clone(),
        caption => table.caption(),
        header => table.header.clone(),
        text_columns => table.text_columns,
        rows => table.rows.clone(),
    }
}
