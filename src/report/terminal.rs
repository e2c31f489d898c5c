//! A scene or a table as text for a terminal.

use anstyle::{AnsiColor, Style};

use crate::engine::Player;
use crate::engine::scene::{Ink, Picture, Scene, Square};
use crate::text::for_terminal;

const ITEMS: [AnsiColor; 7] = [
    AnsiColor::Magenta,
    AnsiColor::Green,
    AnsiColor::BrightYellow,
    AnsiColor::Yellow,
    AnsiColor::Cyan,
    AnsiColor::Blue,
    AnsiColor::Red,
];

/// The picture, then the caption, with no final newline. Without `colour` a grid is one character a
/// cell, as in a map file; with it, two, so that cells are square.
pub fn text(scene: &Scene, colour: bool) -> String {
    let cell = |square: &Square| if colour { coloured(*square) } else { square.glyph.to_string() };
    let mut lines = match &scene.picture {
        Picture::Grid(grid) => {
            grid.squares.chunks(grid.width.max(1)).map(|row| row.iter().map(cell).collect()).collect()
        }
        Picture::Graph(graph) => graph.text.clone(),
    };
    lines.extend((!scene.caption.is_empty()).then(|| scene.caption.clone()));
    lines.join("\n")
}

fn coloured(Square { glyph, ink, .. }: Square) -> String {
    let tint = |player: Player| [AnsiColor::Blue, AnsiColor::Red][player];
    let style = match ink {
        Ink::Empty => Style::new().dimmed(),
        Ink::Wall => AnsiColor::BrightBlack.on(AnsiColor::BrightBlack),
        Ink::Barrier => Style::new(),
        Ink::Piece(player) => AnsiColor::BrightWhite.on(tint(player)).bold(),
        Ink::Trail(player) => tint(player).on_default(),
        Ink::Item(item) => AnsiColor::Black.on(ITEMS[usize::from(item) % ITEMS.len()]),
    };
    format!("{style}{glyph} {style:#}")
}

/// A table whose first `text_columns` are aligned left, and the others right.
pub fn table(header: &[impl AsRef<str>], text_columns: usize, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(comfy_table::presets::NOTHING).set_header(header.iter().map(AsRef::as_ref)).add_rows(
        rows.into_iter().map(|row| row.iter().map(|cell| for_terminal(cell).into_owned()).collect::<Vec<_>>()),
    );
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if index >= text_columns {
            column.set_cell_alignment(comfy_table::CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::scene::GridPicture;

    #[test]
    fn plain_text_is_the_glyphs_and_the_caption() {
        let squares = "#1 #".chars().map(|glyph| Square::new(glyph, Ink::Wall)).collect();
        let scene = Scene {
            caption: "1 to move".into(),
            picture: Picture::Grid(GridPicture::new(2, squares)),
            key: Vec::new(),
        };
        assert_eq!(text(&scene, false), "#1\n #\n1 to move");
        assert_eq!(anstream::adapter::strip_str(&text(&scene, true)).to_string(), "# 1 \n  # \n1 to move");
    }
}
