//! What a game offers to outside bots that were written for someone else's runner.

use super::game::Player;

/// Every game has JSON lines besides.
#[derive(Clone, Copy)]
pub struct Adapters {
    /// Modules by name, which a Python bot can import unless its folder has its own. If `lab_adapter` is
    /// among them, its `question` turns each move message into the argument of `decide`.
    pub python_modules: &'static [(&'static str, &'static str)],
    pub protocols: &'static [TextProtocol],
}

impl Adapters {
    pub const NONE: Self = Self { python_modules: &[], protocols: &[] };
}

/// A protocol of positions and moves alone: it has no handshake, and each game gets a new process.
pub struct TextProtocol {
    pub name: &'static str,
    /// The text for an [observation](super::game::Game::observation), as the player to move sees it.
    pub request: fn(&serde_json::Value, Player) -> String,
    /// The name of the move that a reply stands for.
    pub reply: fn(&str) -> Option<&'static str>,
}
