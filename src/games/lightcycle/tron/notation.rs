//! Move text: a letter per ply, and after a move onto a trap the barriers it placed, as in
//! `RU[3:2;3:4;3:6]L`.

use super::Tron;
use super::rules::{TRAP_BARRIERS, trap_sites};
use crate::games::lightcycle::prepared_map::{read_cells, write_cells};
use crate::games::lightcycle::{Cell, Direction, GridGame, GridState, Size, Tile};
use crate::{Error, Result, Rng};

#[inline(always)]
pub fn play<S: Size>(grid: &mut GridState<S>, direction: Direction, chance: &mut Rng, log: &mut String) {
    log.push(direction.letter());
    if Tron::is_chance(grid, direction) {
        play_onto_trap(grid, direction, chance, log);
    } else {
        Tron::make(grid, direction);
    }
}

#[cold]
fn play_onto_trap<S: Size>(grid: &mut GridState<S>, direction: Direction, chance: &mut Rng, log: &mut String) {
    if let Some(barriers) = Tron::make_sampled(grid, direction, chance).trap_barriers() {
        log.push('[');
        write_cells(&barriers.iter().map(|&index| grid.cell(index)).collect::<Vec<_>>(), log);
        log.push(']');
    }
}

pub fn replay<'a, S: Size>(grid: &mut GridState<S>, moves: &'a str) -> Result<&'a str> {
    let (direction, rest) = Direction::read(moves)?;
    let victim = grid.status.heads[grid.status.to_move.other()];
    let onto_trap = Tron::make(grid, direction).trap_barriers().is_some();
    if !onto_trap && rest.starts_with('[') {
        return Err(Error::bad_input("barriers follow a move that is not onto a trap").remedy("remove the brackets"));
    }
    if !onto_trap {
        return Ok(rest);
    }

    let sites = trap_sites(grid, victim);
    let cells: Vec<Cell> = sites.iter().map(|&index| grid.cell(index)).collect();
    let count = sites.len().min(TRAP_BARRIERS);
    let (listed, rest) = rest.strip_prefix('[').and_then(|rest| rest.split_once(']')).unwrap_or(("", rest));
    let listed = read_cells(listed).filter(|listed| listed.len() == count).unwrap_or_default();
    let placed: Vec<_> = sites.iter().zip(&cells).filter(|(_, cell)| listed.contains(cell)).collect();
    if placed.len() != count {
        let mut choices = String::new();
        write_cells(&cells, &mut choices);
        return Err(Error::bad_input(format!(
            "this move onto a trap must be followed by the {count} barriers it placed"
        ))
        .remedy(format!("give {count} of these in brackets: [{choices}]")));
    }
    placed.into_iter().for_each(|(&index, _)| grid.set(index, Tile::Barrier));
    Ok(rest.trim_start())
}
