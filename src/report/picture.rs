//! Scenes as pictures: one alone, or many on a contact sheet.

use std::collections::BTreeMap;

use plotters::style::RGBColor;

use super::image::{Area, Colour, Font, Image, Xy, palette};
use crate::problem::Player;
use crate::problem::scene::{Graph, Grid, Ink, Picture, Point, Scene, Square};

const MARGIN: f64 = 12.0;
const CAPTION_LINE: f64 = 1.35;
/// The longer side of a lone picture and of one on a sheet.
const FULL_SIDE: f64 = 640.0;
const SHEET_SIDE: f64 = 170.0;
const LARGEST_CELL: f64 = 32.0;
/// Smaller cells get neither letters nor grid lines.
const LEGIBLE_CELL: f64 = 8.0;
/// Room for the caption under a narrow picture.
const NARROWEST: f64 = 300.0;

/// The scene with its caption below.
pub fn draw(scene: &Scene) -> Image {
    let [width, height] = size(&scene.picture, FULL_SIDE);
    let (font, room) = (Font::new(14.0).centred(), width.max(NARROWEST));
    let caption = font.wrap(&scene.caption, room);
    let caption_height = caption.len() as f64 * CAPTION_LINE * font.size + if caption.is_empty() { 0.0 } else { 6.0 };
    let mut image = Image::new([room + 2.0 * MARGIN, height + caption_height + 2.0 * MARGIN]);
    let area = Area::new([MARGIN + ((room - width) / 2.0).floor(), MARGIN], [width, height]);
    paint(&mut image, &scene.picture, area);
    write_caption(&mut image, &caption, [area.centre()[0], area.bottom() + 6.0], font);
    image
}

/// The scenes in rows of `columns`, each above its caption.
pub fn contact_sheet(scenes: &[Scene], columns: usize) -> Image {
    let (font, columns) = (Font::new(11.0).centred(), columns.clamp(1, scenes.len().max(1)));
    let mut image = Image::new([MARGIN + columns as f64 * (SHEET_SIDE + MARGIN), MARGIN]);
    for row in scenes.chunks(columns) {
        let top = image.size[1];
        let tallest = row.iter().map(|scene| size(&scene.picture, SHEET_SIDE)[1]).fold(0.0, f64::max);
        for (column, scene) in row.iter().enumerate() {
            let [width, height] = size(&scene.picture, SHEET_SIDE);
            let middle = MARGIN + column as f64 * (SHEET_SIDE + MARGIN) + SHEET_SIDE / 2.0;
            let area = Area::new([(middle - width / 2.0).floor(), top + tallest - height], [width, height]);
            paint(&mut image, &scene.picture, area);
            let caption = font.wrap(&scene.caption, SHEET_SIDE);
            let bottom = write_caption(&mut image, &caption, [middle, area.bottom() + 3.0], font);
            image.size[1] = image.size[1].max(bottom.ceil() + MARGIN);
        }
    }
    image
}

/// A graph without caption or margin.
pub(super) fn graph(graph: &Graph) -> Image {
    let mut image = Image::new(graph_size(graph, FULL_SIDE));
    let area = Area::new([0.0; 2], image.size);
    paint_graph(&mut image, graph, area);
    image
}

/// One cell, from which a page puts boards together. With `territory`, its floor shows its owner.
pub(super) fn tile(square: Square, territory: bool) -> Image {
    let area = Area::new([0.0; 2], [LARGEST_CELL; 2]);
    let mut image = Image::new([LARGEST_CELL; 2]);
    let owned = square.owner.filter(|_| territory).map(|owner| palette::blend(tint(owner), palette::WHITE, 0.82));
    image.rectangles([area], fill(square).or(owned).unwrap_or(palette::FLOOR));
    paint_token(&mut image, square, area);
    image
}

/// Returns where the caption ends.
fn write_caption(image: &mut Image, lines: &[String], [middle, top]: Xy, font: Font) -> f64 {
    let step = CAPTION_LINE * font.size;
    for (index, line) in lines.iter().enumerate() {
        image.text(line, [middle, top + (index as f64 + 0.5) * step], font, palette::INK);
    }
    top + lines.len() as f64 * step
}

fn size(picture: &Picture, side: f64) -> [f64; 2] {
    match picture {
        Picture::Grid(grid) => {
            let cells = [grid.width, grid.squares.len() / grid.width.max(1)].map(|cells| cells as f64);
            let cell = (side / cells[0].max(cells[1])).min(LARGEST_CELL);
            cells.map(|cells| cells * if cell >= 2.0 { cell.floor() } else { cell })
        }
        Picture::Graph(graph) => graph_size(graph, side),
    }
}

fn paint(image: &mut Image, picture: &Picture, area: Area) {
    match picture {
        Picture::Grid(grid) => paint_grid(image, grid, area),
        Picture::Graph(graph) => paint_graph(image, graph, area),
    }
}

fn tint(player: Player) -> Colour {
    [palette::BLUE, palette::VERMILION][player]
}

fn colour(ink: Ink) -> Colour {
    match ink {
        Ink::Empty => palette::FLOOR,
        Ink::Wall => palette::WALL,
        Ink::Barrier => palette::BARRIER,
        Ink::Piece(player) => tint(player),
        Ink::Trail(player) => palette::blend(tint(player), palette::WHITE, 0.4),
        Ink::Item(item) => palette::ITEMS[usize::from(item) % palette::ITEMS.len()],
    }
}

/// The colour of a square that is filled to its edges.
fn fill(square: Square) -> Option<Colour> {
    match square.ink {
        Ink::Wall | Ink::Barrier | Ink::Trail(_) => Some(colour(square.ink)),
        Ink::Item(_) if square.glyph == '#' => Some(colour(square.ink)),
        Ink::Empty | Ink::Piece(_) | Ink::Item(_) => None,
    }
}

fn paint_grid(image: &mut Image, grid: &Grid, area: Area) {
    let width = grid.width.max(1);
    let cell = area.width / width as f64;
    let cells = |first: usize, count: usize| {
        let corner = [area.left + (first % width) as f64 * cell, area.top + (first / width) as f64 * cell];
        Area::new(corner, [count as f64 * cell, cell])
    };
    image.rectangles([area], palette::FLOOR);
    if cell >= LEGIBLE_CELL {
        let down = (1..width).map(|column| Area::new([cells(column, 1).left - 0.5, area.top], [1.0, area.height]));
        let rows = (width..grid.squares.len()).step_by(width);
        let across = rows.map(|first| Area::new([area.left, cells(first, 1).top - 0.5], [area.width, 1.0]));
        image.rectangles(down.chain(across), palette::RULE);
    }
    let (mut first, mut by_colour) = (0, BTreeMap::<_, Vec<Area>>::new());
    for run in grid.squares.chunks(width).flat_map(|row| row.chunk_by(|a, b| fill(*a) == fill(*b))) {
        if let Some(colour) = fill(run[0]) {
            by_colour.entry((colour.0, colour.1, colour.2)).or_default().push(cells(first, run.len()));
        }
        first += run.len();
    }
    for ((red, green, blue), areas) in by_colour {
        image.rectangles(areas, RGBColor(red, green, blue));
    }
    for (index, square) in grid.squares.iter().enumerate() {
        paint_token(image, *square, cells(index, 1));
    }
}

/// What stands on a square's floor: a round piece, a square item, or a plain letter.
fn paint_token(image: &mut Image, square: Square, cell: Area) {
    let (body, font) = (colour(square.ink), Font::new(0.62 * cell.width).centred());
    let (font, letter_colour) = match square.ink {
        _ if fill(square).is_some() => return,
        Ink::Piece(_) => {
            image.disc(cell.centre(), 0.46 * cell.width, body);
            (font.bold(), palette::legible_on(body))
        }
        Ink::Item(_) => {
            image.rectangles([cell.inset(0.1 * cell.width)], body);
            (font.bold(), palette::legible_on(body))
        }
        _ if square.glyph.is_alphanumeric() => (font, palette::MUTED),
        _ => return,
    };
    if cell.width >= LEGIBLE_CELL && square.glyph != '#' {
        image.text(square.glyph.encode_utf8(&mut [0; 4]).trim(), cell.centre(), font, letter_colour);
    }
}

/// The lower left corner of everything in the graph, and its width and height.
fn extent(graph: &Graph) -> (Point, [f64; 2]) {
    let points = || graph.lines.iter().flat_map(|line| &line.points).chain(graph.dots.iter().map(|dot| &dot.at));
    let edge = |pick: fn(f64, f64) -> f64| [0, 1].map(|axis| points().map(|at| at[axis]).reduce(pick).unwrap_or(0.0));
    let (low, high) = (edge(f64::min), edge(f64::max));
    (low, [high[0] - low[0], high[1] - low[1]])
}

/// The share of a graph's longer side that is left free at each edge.
const GRAPH_BORDER: f64 = 0.05;

fn graph_size(graph: &Graph, side: f64) -> [f64; 2] {
    let (_, spans) = extent(graph);
    let longest = spans[0].max(spans[1]).max(f64::MIN_POSITIVE);
    spans.map(|span| (side * (2.0 * GRAPH_BORDER + (1.0 - 2.0 * GRAPH_BORDER) * span / longest)).round())
}

fn paint_graph(image: &mut Image, graph: &Graph, area: Area) {
    let (low, spans) = extent(graph);
    let side = area.width.max(area.height);
    let inner = area.inset(GRAPH_BORDER * side);
    let longest = spans[0].max(spans[1]).max(f64::MIN_POSITIVE);
    let along = |offset: f64| offset / longest * inner.width.max(inner.height);
    let place = |at: &Point| [inner.left + along(at[0] - low[0]), inner.bottom() - along(at[1] - low[1])];
    // Marks shrink as the graph gets crowded.
    let radius = (0.19 * side / (graph.dots.len().max(1) as f64).sqrt()).min(13.0);
    let font = Font::new(0.95 * radius).centred();

    for line in &graph.lines {
        // Player 2's route is the narrower, so that both show on a shared edge.
        let (width, colour) = match line.ink {
            Ink::Piece(player) | Ink::Trail(player) => ([0.6, 0.3][player] * radius, colour(line.ink)),
            Ink::Empty => (0.12 * radius, palette::BARRIER),
            ink => (0.12 * radius, colour(ink)),
        };
        image.line(line.points.iter().map(place), width.max(0.8), colour);
    }
    for line in graph.lines.iter().filter(|line| !line.label.is_empty() && !line.points.is_empty()) {
        let [from, to] = [(line.points.len() - 1) / 2, line.points.len() / 2].map(|index| place(&line.points[index]));
        let middle = [(from[0] + to[0]) / 2.0, (from[1] + to[1]) / 2.0];
        image.disc(middle, 0.62 * radius, palette::WHITE);
        image.text(&line.label, middle, font, palette::MUTED);
    }
    for dot in &graph.dots {
        let (at, body) = (place(&dot.at), colour(dot.ink));
        if dot.label.is_empty() {
            let plain = matches!(dot.ink, Ink::Empty | Ink::Wall | Ink::Barrier);
            let radius = if plain { (0.35 * radius).max(0.7) } else { (0.55 * radius).max(3.5) };
            image.disc(at, radius, if dot.ink == Ink::Empty { palette::WALL } else { body });
        } else {
            image.disc(at, radius + 1.0, palette::WALL);
            image.disc(at, radius, body);
            let size = font.size * (1.8 * radius / font.width(&dot.label)).min(1.0);
            image.text(&dot.label, at, Font { size, ..font }, palette::legible_on(body));
        }
    }
}
