//! A page's section with boards: a review's summary and clearest blunders, or the positions of a suite.

use minijinja::{Value, context};

use super::ReviewSummary;
use crate::Result;
use crate::engine::scene::Scene;
use crate::games::lightcycle::tron::Tron;
use crate::report::analysis::Analysis;
use crate::report::analysis::review::{Example, Review};
use crate::report::document::{Document, html, tidy};
use crate::report::{mark, picture};
use crate::run::replay::Recording;

#[derive(Debug)]
pub struct Gallery {
    pub title: String,
    pub figures: Vec<Figure>,
}

/// One position, with two moves side by side.
#[derive(Debug)]
pub struct Figure {
    pub text: String,
    pub boards: Vec<Scene>,
    /// The number and the title of its game in the viewer.
    pub game: Option<(u64, String)>,
}

impl Gallery {
    /// What `review.html` shows of it.
    pub(in crate::report::document) fn context(&self) -> Value {
        let board = |scene: &Scene| {
            let svg = Value::from_safe_string(picture::with_territory(&scene.picture).svg());
            Value::from_iter([scene.caption.clone().into(), svg])
        };
        let figure = |Figure { text, boards, game }: &Figure| {
            context! { text, game, boards => boards.iter().map(board).collect::<Value>() }
        };
        context! { title => &self.title, figures => self.figures.iter().map(figure).collect::<Value>() }
    }
}

/// What `review.html` shows of a review.
pub fn section(document: &Document, summary: &ReviewSummary, analysis: &Analysis) -> Result<Value> {
    let examples = analysis.review.iter().flat_map(Review::examples);
    let figures = examples.map(|example| figure(example, analysis)).collect::<Result<_>>()?;
    let mut tables = tidy::all(&summary.tables);
    tables.iter_mut().for_each(|table| table.relabel(&analysis.results.charts));
    Ok(context! {
        link => "Review",
        findings => &summary.findings,
        tables => tables.iter().map(|table| html::table(document, table)).collect::<Value>(),
        galleries => [Gallery { title: "The clearest blunders".into(), figures }.context()],
    })
}

fn figure(Example { loss, diagnosis, mistake }: &Example, analysis: &Analysis) -> Result<Figure> {
    let mut recording = Recording::numbered(&analysis.results, loss.number)?.until(mistake.ply as usize)?;
    let position = recording.states::<Tron>()?.last().expect("there is always the start")?;
    let scene = recording.last_scene()?;
    let board = |(mv, is_better)| mark::with_move(&position, &scene, &recording.players, mv, is_better);
    let boards = [(mistake.played, false), (mistake.better, true)].map(board).into();
    let text = mark::explain(&mut recording, diagnosis);
    Ok(Figure {
        text,
        boards,
        game: Some((loss.number, analysis.at_point(recording.title, loss.series.condition.point))),
    })
}
