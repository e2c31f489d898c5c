use super::*;
use crate::games::lightcycle::samples::drawn;

fn after(rows: &[&str], mut moves: &str) -> AnyGridState {
    let mut state = drawn(rows);
    while !moves.is_empty() {
        moves = Lightbike::replay(&mut state, moves).unwrap();
    }
    state
}

#[test]
fn one_cell_entered_by_both_a_swap_and_two_crashes_are_draws() {
    for (row, moves) in [("#1 2#", "RL"), ("# 12#", "RL"), ("#1 2#", "UD")] {
        assert_eq!(Lightbike::result(&after(&["#####", row, "#####"], moves)), Some(GameResult::Draw), "{row} {moves}");
    }
}

#[test]
fn the_cell_just_left_is_a_barrier() {
    let end = after(&["#####", "# 12#", "#####"], "LL");
    assert_eq!((Lightbike::result(&end), &end.rows()[1][..]), (Some(GameResult::Win(Player::One)), "#1xx#"));
}

#[test]
fn the_second_player_cannot_see_the_first_ones_move() {
    let views = ["L", "R"].map(|mv| Lightbike::view(&after(&["######", "# 1 2#", "######"], mv)).into_owned());
    assert_eq!(views[0].status(), views[1].status());
    assert_eq!((views[0].rows(), views[0].status().to_move), (views[1].rows(), Player::Two));
}

#[test]
fn a_map_with_powerups_is_refused_at_the_powerup() {
    let error = Lightbike.read_map(&Source::new("m", "#####\n#1*2#\n#####")).err().unwrap();
    assert!(error.to_string().starts_with("m:2:3: lightbike has no powerups"), "{error}");
}
