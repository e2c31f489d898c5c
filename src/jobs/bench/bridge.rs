//! Measures what the bridge adds to each move of a Python bot.

use std::time::{Duration, Instant};

use super::Speed;
use crate::engine::{BotFactory, Budget, BuiltInGame, Game, GameResult, Player, ProblemInfo, StartText, Turn};
use crate::games::lightcycle::tron::Tron;
use crate::outside::{Bridge, PYTHON};
use crate::{Error, Kind, Params, Result, Rng, cancel, files};

const BOT: &str = "class StudentBot:\n    def decide(self, asp):\n        return 'U'\n";
const MAP: &str = "empty_room";
/// About one bot's share of a game on the map, over which starting and ending it are spread.
const MOVES_PER_GAME: u32 = 40;
const GAMES: u32 = 100;
const MOVE_TIMEOUT: Duration = Duration::from_secs(10);

/// Moves a second of wall time on 13×13, by a course bot that answers at once:
/// the whole round trip, with the building of its `asp`. It fails where there is no `python3`.
pub fn measure() -> Result<Vec<Speed>> {
    let folder = tempfile::tempdir().map_err(|cause| Error::io("create a folder in", &std::env::temp_dir(), &cause))?;
    files::write_new(&folder.path().join("bots.py"), BOT)?;
    let tron = ProblemInfo::named(Tron::NAME, crate::games::registry())?;
    let params = Params::default().with("path", &*folder.path().to_string_lossy());
    let params = params.checked(&Kind::find(&tron.outside, "kind", PYTHON)?.params)?;
    let bridge = Bridge::unrecorded(0, MOVE_TIMEOUT, None);
    bridge.check(&tron, PYTHON, PYTHON, &params)?;
    let mut bot = bridge.bot::<Tron>(bridge.program(&tron, PYTHON, PYTHON, &params)?).make()?;

    let map = Tron.read_map(&Tron::named_map(MAP).expect("the map is bundled"))?;
    let state = Tron.restart(&map, &StartText::default(), Player::One)?;
    let mut rng = Rng::seeded(0);
    let start = Instant::now();
    for _ in 0..GAMES {
        bot.begin(&state, Player::One, &mut rng);
        for _ in 0..MOVES_PER_GAME {
            let answer = bot.choose(&state, &mut Turn::new(Budget::DEFAULT, &mut rng));
            cancel::check()?;
            answer.map_err(|_| Error::failed(format!("the measured bot had a fault:\n{}", bridge.faults())))?;
        }
        bot.end(GameResult::Win(Player::One));
    }
    Ok(vec![Speed::new("bridge/python", "move", f64::from(GAMES * MOVES_PER_GAME) / start.elapsed().as_secs_f64())])
}
