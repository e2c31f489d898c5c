//! What a game offers to outside bots that were written for someone else's runner.

use super::game::Player;

/// Every game has JSON lines besides.
#[derive(Clone, Copy)]
pub struct Adapters {
    /// Modules by name, which a Python bot can import unless its folder has its own. If `lab_adapter` is
    /// among them, its `question` turns each move message into the argument of `decide`.
    pub python_modules: &'static [(&'static str, &'static str)],
    pub protocols: &'static [TextProtocol],
    /// If a Python bot may be a function, the module that has it by default. The module `lab_functions` then makes its class.
    pub function_module: Option<&'static str>,
    /// Raised when outside bots are sent something else, so that their games are played again, and no others.
    pub revision: u32,
}

impl Adapters {
    pub const NONE: Self = Self { python_modules: &[], protocols: &[], function_module: None, revision: 0 };
}

/// A protocol of positions and moves alone: it has no handshake, and each game gets a new process.
pub struct TextProtocol {
    pub name: &'static str,
    /// The text for an [observation](super::game::Game::observation), as the player to move sees it.
    pub request: fn(&serde_json::Value, Player) -> String,
    /// The name of the move that a reply stands for.
    pub reply: fn(&str) -> Option<&'static str>,
    /// If it is spoken over a socket, to which the bot connects and sends a name: the last words for a loss, a draw and a win.
    pub over_tcp: Option<[&'static str; 3]>,
}
