//! `lab play`, in our spelling and the course's, and with a person at the keyboard.

use super::{CORNER, course_bot, play};
use crate::sandbox::Sandbox;

#[test]
fn the_course_runners_command_line_works_as_it_is() {
    let lab = Sandbox::new();
    lab.write("maps/corner.txt", CORNER).write("bots.py", course_bot("", "return safe[0]"));
    let args =
        "-bots student wall -map maps/corner.txt -multi_test 10 -no_image -no_color -max_wait 60 -image_delay 0.1";
    let ran = lab.lab(&format!("play {args}")).ok();
    ran.prints(
        "Player 1 won 10 out of 10 times\nPlayer 2 won 0 out of 10 times\nstudent scores 100.0% against wall (95% ",
    );
}

#[test]
fn in_the_courses_spelling_the_first_bot_is_always_player_1_on_small_room() {
    let lab = Sandbox::new();
    let bot = "class StudentBot:\n    def decide(self, asp):\n        state = asp.get_start_state()\n        \
               trails = sum(row.count('x') for row in state.board)\n        \
               if trails < 2:\n            open('seen', 'a').write(f'{state.ptm} {len(state.board)} {trails};')\n        \
               return 'U'\n";
    lab.write("bots.py", bot).lab("play -bots student wall -multi 4 -no_i -max 0 --threads 1").ok();
    assert_eq!(lab.read("seen"), "0 7 0;0 7 1;".repeat(2));
}

#[test]
fn repeated_games_get_the_warning_of_a_run() {
    let lab = Sandbox::new();
    lab.write("corner.txt", CORNER);
    play(&lab, "--bots wall wall --map corner.txt --starts map --games 40").ok().tells("Most games are duplicates");
}

#[test]
fn a_single_game_shows_every_board_and_repeats_with_its_seed() {
    let lab = Sandbox::new();
    lab.write("corner.txt", CORNER);
    let ran = play(&lab, "--bots wall random --map corner.txt --starts map").ok();
    ran.prints("#1 #2#").prints("#x1#2#").prints("#x1#x#").prints("Player 1 won!");
    let [first, again, other] = [1, 1, 2].map(|seed| play(&lab, &format!("--seed {seed}")).ok().stdout);
    assert!(first == again && first != other && !first.contains('\u{1b}'));
}

#[test]
fn settings_and_budgets_reach_the_bots() {
    let lab = Sandbox::new();
    let game = |args: &str| play(&lab, &format!("--map small_room --bots {args}")).ok().stdout;
    let deep = game("alphabeta:depth=8 alphabeta:depth=1");
    assert_ne!(deep, game("alphabeta:depth=1 alphabeta:depth=1"));
    assert_ne!(deep, game("alphabeta:depth=8 alphabeta:depth=1 --nodes 1"));
}

#[test]
fn mistakes_are_explained_without_the_spec_behind_the_command() {
    let lab = Sandbox::new();
    for (args, message) in [
        ("--bots wal random", r#"did you mean "wall"?"#),
        ("--bots alphabeta:dept=3 random", r#"did you mean "depth"?"#),
        ("--bots student random", "student is the bot in ./bots.py"),
        ("--map nowhere.txt", "cannot find the map"),
        ("--time fast", "time"),
        ("-multi_test 0", "0 is not in"),
        ("-image_delay nan", "give seconds"),
    ] {
        assert!(!play(&lab, args).refuses(message).stderr.contains("players ="));
    }
}

#[test]
fn a_persons_typing_mistakes_cost_nothing() {
    let lab = Sandbox::new();
    lab.write("corner.txt", CORNER);
    let ran = lab.lab_with_input("play --bots human wall --map corner.txt", "x\n\nrihgt\n Right \r\n").ok();
    ran.prints("\"rihgt\" is not a move here").prints("Player 1 won!");
    let ran = lab.lab_with_input("play --game four --bots human human", "1\n8\n2\n1\n2\n1\n2\n1\n").ok();
    ran.prints("\"8\" is not a move here").prints("Player 2, your move (1 2 3 4 5 6 7").prints("Player 1 won!");
}

#[test]
fn a_person_who_leaves_has_not_lost() {
    for input in ["quit\n", ""] {
        let ran = Sandbox::new().lab_with_input("play --bots wall human", input).ok().prints("left unfinished");
        assert!(!ran.stdout.contains("won"));
    }
}
