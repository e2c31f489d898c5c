//! `lab positions` and `lab export`. What needs numpy is in `tests/python/`.

use crate::sandbox::Sandbox;

const SPEC: &str = "players = ['ta1', 'first.py']
opponents = ['wall']
games = 4
opening_plies = 2
maps = ['small_room', { generate = 'powerups', size = '9-11' }]";
const BOT: &str = "class StudentBot:
    def decide(self, asp):
        state = asp.get_start_state()
        return min(asp.get_safe_actions(state.board, state.player_locs[state.ptm]), default='U')";

#[test]
fn positions_are_those_of_the_replays_with_the_mover_its_move_and_its_result() {
    let lab = Sandbox::new();
    lab.write("first.py", BOT).write("s.toml", SPEC).lab("run s.toml --out run").ok();
    lab.lab("positions run --out p.csv").ok().prints("of 16 games in p.csv");
    let rows = lab.rows("p.csv");
    let by_game: Vec<_> = rows.chunk_by(|a, b| a["game"] == b["game"]).collect();
    assert_eq!(by_game.len(), 16);
    for (game, rows) in lab.rows("run/games.csv").iter().zip(by_game) {
        let played: String = rows.iter().map(|row| &*row["move"]).collect();
        assert_eq!(played, game["moves"].replace(|letter: char| !letter.is_alphabetic(), ""));
        let replay = lab.lab(&format!("replay run --game {} --json", rows[0]["game"])).ok().stdout;
        let states: Vec<serde_json::Value> = replay.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let winner = states.last().unwrap()["winner"].to_string();
        for row in rows {
            let state = &states[row["ply"].parse::<usize>().unwrap()];
            assert_eq!(serde_json::json!(row["board"].split('/').collect::<Vec<_>>()), state["board"]);
            assert_eq!(row["to_move"], state["to_move"].to_string());
            assert_eq!(row["bot"], game[if row["to_move"] == game["seat"] { "bot" } else { "opponent" }]);
            assert_eq!(row["result"], if row["to_move"] == winner { "1" } else { "-1" });
        }
    }
}

#[test]
fn positions_refuses_what_it_cannot_write_and_leaves_no_file() {
    let lab = Sandbox::new();
    lab.write("s.toml", "players = ['random']\nopponents = ['random']\ngames = 2");
    lab.lab("run s.toml --out tron").ok();
    lab.lab("run s.toml --out four --set game=four").ok();
    lab.lab("positions tron --out p.npy").refuses("end the name in .npz or .csv");
    lab.lab("positions four --out p.csv").refuses("a run of four, which has no planes or features");
    lab.lab("positions nowhere --out p.csv").refuses("nowhere");
    assert!(!lab.path("p.csv").exists() && !lab.path("p.npy").exists());
}

#[test]
fn export_overwrites_only_an_earlier_export() {
    let lab = Sandbox::new();
    lab.lab("export q --out value.py").ok();
    lab.lab("export tron --out value.py").ok();
    assert!(lab.read("value.py").contains("\nMODEL = \"tron\"\n"));
    lab.write("bots.py", BOT).lab("export tron --out bots.py").refuses("bots.py already exists");
    assert_eq!(lab.read("bots.py"), BOT);
    lab.lab("export tron --out value.txt").refuses("end the name in .py");
    lab.lab("export trom --out value.py").refuses("a bundled model: q, tron, tron_v2, lightbike or lightbike_v2");
    lab.lab("export bots.py --out value.py").refuses("bots.py: not a model of this lab");
}
