//! `report.html`: one file that needs nothing else.

use minijinja::{Environment, Value, context};

use super::table::{FAILURES, FAULTS, VERDICT};
use super::{Document, Table, latex};
use crate::report::image::Font;
use crate::report::plots::Plot;

/// Charts beyond this are only named, which keeps the page small.
const MOST_CHART_BYTES: usize = 1_500_000;

// Widths in a table are in ems of DejaVu Sans, which is as wide as a system's font gets.
const EM: Font = Font::new(1.0).bold();
const CELL_PADDING: f64 = 1.0;
/// Shorter text stays on one line.
const PHRASE: f64 = 8.0;
/// A longer word may be broken.
const LONGEST_WORD: f64 = 19.0;
/// Longer text is prose, whose column gets at least `PROSE`.
const SENTENCE: f64 = 20.0;
const PROSE: f64 = 13.0;
const PHONE: f64 = 27.0;
/// So few rows can each take several lines on a phone.
const FEW_ROWS: usize = 4;

/// `review` is the review's section and `replays` the viewer's data, if there are any.
pub fn text(
    document: &Document,
    tables: &[Table],
    plots: &[Plot],
    review: Option<Value>,
    replays: Option<serde_json::Value>,
) -> String {
    let mut room = MOST_CHART_BYTES;
    let chart = |plot: &Plot| {
        let svg = Some(plot.image.svg()).filter(|svg| svg.len() <= room).unwrap_or_default();
        let narrow = (!svg.is_empty()).then(|| plot.for_phone()).flatten().map(|image| image.svg()).unwrap_or_default();
        room = room.saturating_sub(svg.len() + narrow.len());
        context! {
            title => plot.title.clone(),
            name => plot.name.clone(),
            file => plot.file("svg"),
            svg => Value::from_safe_string(svg),
            narrow => Value::from_safe_string(narrow),
        }
    };
    // Inside a script element, only a less-than sign can start markup.
    let replays = replays.map(|data| data.to_string().replace('<', "\\u003c")).unwrap_or_default();
    let shown = |is_roster: bool| -> Value {
        tables.iter().filter(|one| one.is_roster == is_roster).map(|one| table(document, one)).collect()
    };
    let page = context! {
        title => &document.title,
        status => &document.status,
        findings => &document.findings,
        listings => document.listings.clone(),
        warnings => &document.warnings,
        rosters => shown(true),
        tables => shown(false),
        charts => plots.iter().map(chart).collect::<Vec<_>>(),
        method => &document.method,
        review,
        replays => Value::from_safe_string(replays),
        style => Value::from_safe_string(include_str!("page.css").into()),
        script => Value::from_safe_string(include_str!("viewer/viewer.js").into()),
        page_script => Value::from_safe_string(include_str!("page.js").into()),
    };
    // The names' extension turns escaping on.
    let mut templates = Environment::new();
    for (name, source) in [("table.html", include_str!("table.html")), ("review.html", include_str!("review.html"))] {
        templates.add_template(name, source).expect("the template is valid");
    }
    templates.render_named_str("page.html", include_str!("page.html"), page).expect("the template is valid") + "\n"
}

/// A heading may be broken after these, as in `mine.alpha`.
fn heading_parts(heading: &str) -> impl Iterator<Item = &str> {
    heading.split_inclusive(['.', '_', '/'])
}

/// The least width of a column, and whether it holds sentences.
fn measure(table: &Table, column: usize) -> (f64, bool) {
    let cells = || table.rows.iter().map(|row| &row[column]);
    let heading = EM.widest(heading_parts(&table.header[column]).flat_map(str::split_whitespace)).min(LONGEST_WORD);
    let whole = EM.widest(cells());
    let is_prose = column < table.text_columns && whole > SENTENCE && cells().any(|cell| cell.contains(' '));
    let least = match column < table.text_columns {
        true if is_prose => PROSE,
        true if whole > PHRASE => EM.widest(cells().flat_map(|cell| cell.split_whitespace())).min(LONGEST_WORD),
        _ => whole,
    };
    ((10.0 * least.max(heading)).ceil() / 10.0, is_prose)
}

/// What `table.html` shows.
pub(super) fn table(document: &Document, table: &Table) -> Value {
    let measures: Vec<_> = (0..table.header.len()).map(|column| measure(table, column)).collect();
    let width = |columns: usize| measures.iter().take(columns).map(|(least, _)| least + CELL_PADDING).sum::<f64>();
    let is_flagged = |column: usize| [VERDICT, FAULTS].contains(&table.header[column].as_str());
    // Where a phone has no room for a row's settings and its result side by side, each row becomes a block.
    let in_view = if table.rows.len() <= FEW_ROWS { measures.len() } else { table.text_columns + 1 };
    let is_stacked = width(in_view) > PHONE;
    let columns = table.header.iter().zip(&measures).map(|(heading, (least, _))| {
        context! { parts => heading_parts(heading).map(String::from).collect::<Vec<_>>(), width => *least }
    });
    let cell = |(column, text): (usize, &String)| {
        let class = match text.as_str() {
            _ if measures[column].1 => "prose",
            _ if !is_flagged(column) => "",
            "" => "",
            "pass" | "ok" | "better" => "good",
            text if text == "worse" || FAILURES.contains(&text) || table.header[column] == FAULTS => "bad",
            _ => "unsure",
        };
        (text.clone(), class, is_stacked.then(|| table.header[column].clone()))
    };
    let rows = table.rows.iter().enumerate().map(|(index, row)| {
        let class = if table.best.contains(&index) { Some("best") } else { table.has_failed(row).then_some("failed") };
        context! { class => class, cells => row.iter().enumerate().map(cell).collect::<Vec<_>>() }
    });
    context! {
        title => table.title.clone(),
        name => table.name.clone(),
        is_long => table.is_long(),
        caption => table.caption(),
        columns => columns.collect::<Vec<_>>(),
        text_columns => table.text_columns,
        rows => rows.collect::<Vec<_>>(),
        width => width(measures.len()).ceil(),
        is_stacked => is_stacked,
        csv => table.csv(),
        latex => latex::text(document, std::slice::from_ref(table)),
    }
}
