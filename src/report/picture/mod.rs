//! Scenes as pictures: one alone, or many on a contact sheet.

mod graph;
mod grid;

use indexmap::IndexSet;

pub(super) use self::grid::tile;
use super::image::{Area, Colour, Font, Image, Xy, palette};
use crate::engine::Player;
use crate::engine::scene::{Ink, Picture, Scene, Square};

const MARGIN: f64 = 12.0;
const CAPTION_LINE: f64 = 1.35;
/// The longer side of a lone picture and of one on a sheet.
const FULL_SIDE: f64 = 640.0;
const SHEET_SIDE: f64 = 170.0;
/// Room for the caption under a narrow picture.
const NARROWEST: f64 = 340.0;

/// The scene above its key and its caption.
pub fn draw(scene: &Scene) -> Image {
    let [width, height] = size(&scene.picture, FULL_SIDE);
    let (font, room) = (Font::new(14.0).centred(), width.max(NARROWEST));
    let mut image = Image::new([room + 2.0 * MARGIN, MARGIN + height + 6.0]);
    let area = Area::new([MARGIN + ((room - width) / 2.0).floor(), MARGIN], [width, height]);
    paint(&mut image, &scene.picture, area, false);
    write_key(&mut image, &scene.key);
    let below = [area.centre()[0], image.size[1]];
    image.size[1] = write_caption(&mut image, &font.wrap(&scene.caption, room), below, font) + MARGIN;
    image
}

/// The picture alone, with each cell shaded by its owner.
pub(super) fn with_territory(picture: &Picture) -> Image {
    let mut image = Image::new(size(picture, FULL_SIDE));
    let area = Area::new([0.0; 2], image.size);
    paint(&mut image, picture, area, true);
    image
}

/// The scenes in rows of `columns`, each above its caption.
pub fn contact_sheet(scenes: &[Scene], columns: usize) -> Image {
    grouped_sheet(&[scenes], columns)
}

/// A contact sheet on which each group starts a row, after a gap.
pub fn grouped_sheet(groups: &[&[Scene]], columns: usize) -> Image {
    let (font, longest) = (Font::new(11.0).centred(), groups.iter().map(|group| group.len()).fold(1, usize::max));
    let columns = columns.clamp(1, longest);
    let mut image = Image::new([MARGIN + columns as f64 * (SHEET_SIDE + MARGIN), MARGIN]);
    for (number, row) in groups.iter().flat_map(|group| group.chunks(columns).enumerate()) {
        if number == 0 && image.size[1] > MARGIN {
            image.size[1] += 3.0 * MARGIN;
        }
        let top = image.size[1];
        let tallest = row.iter().map(|scene| size(&scene.picture, SHEET_SIDE)[1]).fold(0.0, f64::max);
        for (column, scene) in row.iter().enumerate() {
            let [width, height] = size(&scene.picture, SHEET_SIDE);
            let middle = MARGIN + column as f64 * (SHEET_SIDE + MARGIN) + SHEET_SIDE / 2.0;
            let area = Area::new([(middle - width / 2.0).floor(), top + tallest - height], [width, height]);
            paint(&mut image, &scene.picture, area, false);
            let caption: Vec<_> = scene.caption.lines().flat_map(|line| font.wrap(line, SHEET_SIDE)).collect();
            let bottom = write_caption(&mut image, &caption, [middle, area.bottom() + 3.0], font);
            image.size[1] = image.size[1].max(bottom.ceil() + MARGIN);
        }
    }
    let key: IndexSet<_> = groups.iter().copied().flatten().flat_map(|scene| &scene.key).collect();
    write_key(&mut image, key.iter().copied());
    image.size[1] += if key.is_empty() { 0.0 } else { MARGIN };
    image
}

/// What a page cannot put together from tiles: a whole graph, or the annotations of a board.
pub(super) fn beyond_tiles(picture: &Picture) -> Option<Image> {
    let mut image = Image::new(size(picture, FULL_SIDE));
    let area = Area::new([0.0; 2], image.size);
    match picture {
        Picture::Grid(grid) if grid.annotations.is_empty() => return None,
        Picture::Grid(grid) => grid::annotate(&mut image, grid, area),
        Picture::Graph(graph) => graph::paint(&mut image, graph, area),
    }
    Some(image)
}

/// Adds rows of symbols and their meanings to the bottom of the image.
fn write_key<'a>(image: &mut Image, key: impl IntoIterator<Item = &'a (Square, String)>) {
    const SYMBOL: f64 = 18.0;
    const ROW: f64 = 22.0;
    let (font, mut left) = (Font::new(12.0), f64::INFINITY);
    for (square, text) in key {
        let text = font.fit(text, image.size[0] - 2.0 * MARGIN - ROW);
        let width = ROW + font.width(&text);
        if left + width > image.size[0] - MARGIN {
            left = MARGIN;
            image.size[1] += ROW;
        }
        let symbol = Area::new([left, image.size[1] - ROW], [SYMBOL; 2]);
        grid::paint_squares(image, &[*square], 1, symbol);
        image.text(&text, [left + ROW, symbol.centre()[1]], font, palette::MUTED);
        left += (width + 16.0).ceil();
    }
}

/// Returns where the caption ends.
fn write_caption(image: &mut Image, lines: &[String], [middle, top]: Xy, font: Font) -> f64 {
    let step = CAPTION_LINE * font.size;
    for (index, line) in lines.iter().enumerate() {
        image.text(line, [middle, top + (index as f64 + 0.5) * step], font, palette::INK);
    }
    top + lines.len() as f64 * step
}

fn size(picture: &Picture, side: f64) -> Xy {
    match picture {
        Picture::Grid(grid) => grid::size(grid, side),
        Picture::Graph(graph) => graph::size(graph, side),
    }
}

fn paint(image: &mut Image, picture: &Picture, area: Area, territory: bool) {
    match picture {
        Picture::Grid(grid) => grid::paint(image, grid, area, territory),
        Picture::Graph(graph) => graph::paint(image, graph, area),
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
