//! A map made ready for games to start on, and the text that records a start.

use super::board::Size;
use super::generate::MapGenerator;
use super::map::{Cell, Map, Tile};
use super::state::{AnyGridState, GridState, sized};
use crate::engine::{Generator, Player, StartText, Starts};
use crate::{Error, Result, Rng};

/// Letters stand for [`Tile::POWERUPS`] in `games.csv`, where a leading `@` would be a formula.
const POWERUP_LETTERS: [char; 4] = ['T', 'A', 'S', 'B'];

pub struct PreparedMap {
    pub map: Map,
    empty_state: AnyGridState,
    random_starts: Vec<[Cell; 2]>,
    pub book: Vec<[Cell; 2]>,
    /// The `?` cells.
    pub random_powerups: Vec<Cell>,
}

impl PreparedMap {
    pub fn new(map: Map) -> Self {
        let random_powerups = map.cells().filter(|&cell| map.tile(cell) == Tile::RandomPowerup).collect();
        Self {
            empty_state: AnyGridState::new(&map),
            random_starts: map.random_starts(),
            book: Vec::new(),
            random_powerups,
            map,
        }
    }

    #[must_use]
    pub fn with_book(self, book: Vec<[Cell; 2]>) -> Self {
        Self { book, ..self }
    }

    pub fn warning(&self, starts: Starts) -> Option<String> {
        let text = "no symmetry swaps its starts, so every game begins on its own 1 and 2; \
                    set opening_plies to vary the games";
        (starts == Starts::Random && self.random_starts.is_empty()).then(|| text.into())
    }

    #[inline]
    pub fn start(&self, starts: Starts, rng: &mut Rng, text: &mut StartText) -> AnyGridState {
        let cells = match starts {
            Starts::Random => rng.pick(&self.random_starts).copied().unwrap_or(self.map.starts()),
            Starts::Map => self.map.starts(),
            Starts::Book(turn) => self.book[turn as usize % self.book.len()],
        };
        write_cells(&cells, &mut text.starts);
        let powerups = std::iter::repeat_with(|| {
            let kind = rng.below(Tile::POWERUPS.len());
            text.dealt.push(POWERUP_LETTERS[kind]);
            Tile::POWERUPS[kind]
        });
        self.place(cells, powerups)
    }

    pub fn restart(&self, text: &StartText, first: Player) -> Result<AnyGridState> {
        let mut state = self.place(self.read_starts(&text.starts)?, self.read_powerups(&text.dealt)?);
        state.status_mut().to_move = first;
        Ok(state)
    }

    /// The state with the players on `starts`, and `powerups` on the `?` cells.
    #[inline]
    pub fn place(&self, starts: [Cell; 2], powerups: impl IntoIterator<Item = Tile>) -> AnyGridState {
        fn put<S: Size>(grid: &mut GridState<S>, cell: Cell, tile: Tile) -> super::board::CellIndex {
            let index = grid.index_of(cell).expect("the cell is no wall");
            grid.set(index, tile);
            index
        }
        let mut state = self.empty_state.clone();
        sized!(&mut state, grid => grid.status.heads = starts.map(|cell| put(grid, cell, Tile::Wall)));
        for (&cell, powerup) in self.random_powerups.iter().zip(powerups) {
            sized!(&mut state, grid => put(grid, cell, powerup));
        }
        state
    }

    pub fn read_starts(&self, text: &str) -> Result<[Cell; 2]> {
        let empty = |cell: &Cell| self.map.cells().any(|on_map| on_map == *cell) && self.map.tile(*cell) == Tile::Empty;
        match read_cells(text).as_deref() {
            Some([]) => Ok(self.map.starts()),
            Some(&[one, two]) if one != two && [one, two].iter().all(empty) => Ok([one, two]),
            _ => Err(Error::bad_input(format!("the starts {text:?} are not two empty cells of the map"))
                .remedy("give row:column;row:column, counted from 0, as in games.csv")),
        }
    }

    fn read_powerups(&self, text: &str) -> Result<Vec<Tile>> {
        let powerup = |letter: char| {
            let mut kinds = Tile::POWERUPS.into_iter().zip(POWERUP_LETTERS);
            kinds.find(|&(kind, own)| own == letter.to_ascii_uppercase() || kind.glyph() == letter)
        };
        let powerups: Option<Vec<Tile>> = text.trim().chars().map(|letter| Some(powerup(letter)?.0)).collect();
        powerups.filter(|powerups| powerups.len() == self.random_powerups.len()).ok_or_else(|| {
            Error::bad_input(format!(
                "the powerups {text:?} do not fit the map's {} ? cells",
                self.random_powerups.len()
            ))
            .remedy("give --powerups one letter for each, row by row: T trap, A armor, S speed, B bomb")
        })
    }
}

/// Appends `row:column;row:column`.
#[inline]
pub fn write_cells(cells: &[Cell], text: &mut String) {
    let mut digits = itoa::Buffer::new();
    for (index, cell) in cells.iter().enumerate() {
        if index > 0 {
            text.push(';');
        }
        text.push_str(digits.format(cell.row));
        text.push(':');
        text.push_str(digits.format(cell.col));
    }
}

pub fn read_cells(text: &str) -> Option<Vec<Cell>> {
    let cell = |text: &str| {
        let (row, col) = text.split_once(':')?;
        Some(Cell { row: row.trim().parse().ok()?, col: col.trim().parse().ok()? })
    };
    text.trim().split_terminator(';').map(cell).collect()
}

/// A family of maps, each made ready.
pub struct PreparedMaps(pub MapGenerator);

impl Generator<PreparedMap> for PreparedMaps {
    fn draw(&self, rng: &mut Rng) -> Result<PreparedMap> {
        self.0.draw(rng).map(PreparedMap::new)
    }

    fn set(&self, seed: u64, count: usize) -> Result<Vec<PreparedMap>> {
        Ok(self.0.set(seed, count)?.into_iter().map(PreparedMap::new).collect())
    }
}
