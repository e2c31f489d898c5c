//! Boards: their squares, and the annotations on top.

use std::collections::BTreeMap;

use plotters::style::RGBColor;

use super::{colour, tint};
use crate::engine::Player;
use crate::engine::scene::{Annotation, GridPicture, Ink, Point, Square};
use crate::report::image::{Area, Colour, Font, Image, Xy, palette};

const LARGEST_CELL: f64 = 32.0;
/// Smaller cells get neither letters nor grid lines.
const LEGIBLE_CELL: f64 = 8.0;
/// As a share of a cell.
const TRAIL_WIDTH: f64 = 0.375;

/// With the longer side at most `side`.
pub fn size(grid: &GridPicture, side: f64) -> Xy {
    let cells = [grid.width, grid.squares.len() / grid.width.max(1)].map(|cells| cells as f64);
    let cell = (side / cells[0].max(cells[1])).min(LARGEST_CELL);
    cells.map(|cells| cells * if cell >= 2.0 { cell.floor() } else { cell })
}

/// One cell, from which a page puts boards together. With `territory`, its floor shows its owner.
pub fn tile(square: Square, territory: bool) -> Image {
    let (mut image, area) = (Image::new([LARGEST_CELL; 2]), Area::new([0.0; 2], [LARGEST_CELL; 2]));
    let owned = square.owner.filter(|_| territory).map(shade);
    image.rectangles([area], owned.unwrap_or(palette::FLOOR));
    paint_squares(&mut image, &[square], 1, area);
    image
}

fn shade(owner: Player) -> Colour {
    palette::blend(tint(owner), palette::WHITE, 0.82)
}

pub fn paint(image: &mut Image, grid: &GridPicture, area: Area, territory: bool) {
    let width = grid.width.max(1);
    let cell = area.width / width as f64;
    image.rectangles([area], palette::FLOOR);
    for player in Player::BOTH.into_iter().filter(|_| territory) {
        let owned = (0..grid.squares.len()).filter(|&index| grid.squares[index].owner == Some(player));
        let square = |[x, y]: Point| Area::new([area.left + x * cell, area.top + y * cell], [cell; 2]);
        image.rectangles(owned.map(|index| square(grid.point(index))), shade(player));
    }
    if cell >= LEGIBLE_CELL {
        let lines = |count: usize| (1..count).map(|line| line as f64 * cell - 0.5);
        let down = lines(width).map(|x| Area::new([area.left + x, area.top], [1.0, area.height]));
        let across = lines(grid.squares.len() / width).map(|y| Area::new([area.left, area.top + y], [area.width, 1.0]));
        image.rectangles(down.chain(across), palette::RULE);
    }
    paint_squares(image, &grid.squares, width, area);
    annotate(image, grid, area);
}

/// The colour of a square that is filled to its edges.
fn fill(square: Square) -> Option<Colour> {
    match square.ink {
        Ink::Wall | Ink::Barrier => Some(colour(square.ink)),
        Ink::Item(_) if square.label == '#' => Some(colour(square.ink)),
        Ink::Empty | Ink::Piece(_) | Ink::Trail(_) | Ink::Item(_) => None,
    }
}

/// Rows of `width` squares. The rectangles of one colour are drawn together, and discs and letters on top.
pub fn paint_squares(image: &mut Image, squares: &[Square], width: usize, area: Area) {
    let side = area.width / width as f64;
    let cell = |index: usize| {
        Area::new([area.left + (index % width) as f64 * side, area.top + (index / width) as f64 * side], [side; 2])
    };
    let mut by_colour = BTreeMap::<_, Vec<Area>>::new();
    let mut add = |RGBColor(red, green, blue), area| by_colour.entry((red, green, blue)).or_default().push(area);
    let mut first = 0;
    for run in squares.chunks(width).flat_map(|row| row.chunk_by(|a, b| fill(*a).is_some() && fill(*a) == fill(*b))) {
        match (fill(run[0]), run[0].ink) {
            (Some(colour), _) => add(colour, Area { width: run.len() as f64 * side, ..cell(first) }),
            (None, ink @ Ink::Item(_)) => add(colour(ink), cell(first).inset(0.1 * side)),
            (None, Ink::Piece(player) | Ink::Trail(player)) => {
                trail(run[0], cell(first)).for_each(|part| add(colour(Ink::Trail(player)), part));
            }
            _ => {}
        }
        first += run.len();
    }
    by_colour.into_iter().for_each(|((red, green, blue), areas)| image.rectangles(areas, RGBColor(red, green, blue)));
    squares.iter().enumerate().for_each(|(index, square)| paint_token(image, *square, cell(index)));
}

/// A bar from the middle of the cell to each side that the trail crosses.
fn trail(square: Square, cell: Area) -> impl Iterator<Item = Area> {
    let margin = (1.0 - TRAIL_WIDTH) / 2.0 * cell.width;
    let middle = cell.inset(margin);
    Square::SIDES.into_iter().zip(square.links).filter(|(_, linked)| *linked).map(move |([right, down], _)| {
        let corner = [middle.left + right.min(0.0) * margin, middle.top + down.min(0.0) * margin];
        Area::new(corner, [middle.width + right.abs() * margin, middle.height + down.abs() * margin])
    })
}

/// A round piece, the dot at which a trail starts, and the letter of a piece, an item or a label.
fn paint_token(image: &mut Image, square: Square, cell: Area) {
    let (body, font) = (colour(square.ink), Font::new(0.62 * cell.width).centred());
    let (font, letter_colour) = match square.ink {
        Ink::Trail(_) if square.links.iter().filter(|linked| **linked).count() < 2 => {
            return image.disc(cell.centre(), 0.34 * cell.width, body);
        }
        Ink::Piece(_) => {
            image.disc(cell.centre(), 0.46 * cell.width, body);
            (font.bold(), palette::legible_on(body))
        }
        Ink::Item(_) => (font.bold(), palette::legible_on(body)),
        Ink::Wall if square.label.is_alphanumeric() => (font, palette::legible_on(body)),
        Ink::Empty if square.label != ' ' && (square.label.is_alphanumeric() || square.is_text) => {
            (font, palette::MUTED)
        }
        _ => return,
    };
    if cell.width >= LEGIBLE_CELL && square.label != '#' {
        image.text(square.label.encode_utf8(&mut [0; 4]).trim(), cell.centre(), font, letter_colour);
    }
}

/// Each annotation has a white edge, so that it shows on any square.
pub fn annotate(image: &mut Image, grid: &GridPicture, area: Area) {
    let cell = area.width / grid.width.max(1) as f64;
    let place = |[x, y]: Point| [area.left + (x + 0.5) * cell, area.top + (y + 0.5) * cell];
    // On a large board they are larger than a cell, or nobody would find them.
    let size = cell.max(area.width.max(area.height) / 24.0);
    for annotation in &grid.annotations {
        let (lines, colour): (Vec<Vec<Xy>>, _) = match *annotation {
            Annotation::Stroke(from, to) => (vec![vec![place(from), place(to)]], palette::INK),
            Annotation::Ring(at) => {
                image.ring(place(at), 0.45 * cell, 0.1 * cell, palette::INK);
                continue;
            }
            Annotation::Cross(at) => {
                let ([x, y], arm) = (place(at), 0.2 * size);
                ([arm, -arm].map(|rise| vec![[x - arm, y - rise], [x + arm, y + rise]]).into(), palette::ALERT)
            }
            Annotation::Arrow { from, to, ink } => {
                let length = libm::hypot(to[0] - from[0], to[1] - from[1]);
                let [right, down] = [0, 1].map(|axis| (to[axis] - from[axis]) / length);
                let behind_tip = |back: f64, aside: f64| {
                    place([to[0] - back * right - aside * down, to[1] - back * down + aside * right])
                };
                // It starts at the edge of the piece, whose letter stays readable.
                let shaft = vec![behind_tip(length - 0.42, 0.0), place(to)];
                (vec![shaft, vec![behind_tip(0.18, 0.18), place(to), behind_tip(0.18, -0.18)]], colour(ink))
            }
        };
        let width = 0.11 * if matches!(annotation, Annotation::Cross(_)) { size } else { cell };
        for (width, colour) in [(1.9 * width, palette::WHITE), (width, colour)] {
            lines.iter().for_each(|line| image.line(line.iter().copied(), width, colour));
        }
    }
}
