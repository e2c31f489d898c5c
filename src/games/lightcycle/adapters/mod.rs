//! Lets bots written for the course, or for the 2010 Google AI Challenge, play Tron and lightbike.

mod google2010;
pub mod tcp;

use crate::engine::Adapters;

pub const TRON_BOARD: Adapters = Adapters {
    python_modules: &[
        ("lab_adapter", include_str!("course/lab_adapter.py")),
        ("adversarialsearchproblem", include_str!("course/adversarialsearchproblem.py")),
        ("boardprinter", include_str!("course/boardprinter.py")),
        ("tronproblem", include_str!("course/tronproblem.py")),
        ("trontypes", include_str!("course/trontypes.py")),
    ],
    protocols: &[google2010::PROTOCOL],
    function_module: None,
    revision: 0,
};

pub const LIGHTBIKE: Adapters = Adapters { protocols: &[google2010::PROTOCOL, tcp::PROTOCOL], ..TRON_BOARD };

/// The rows of a Tron or lightbike observation.
pub fn board_rows(observation: &serde_json::Value) -> Vec<&str> {
    observation["board"].as_array().into_iter().flatten().filter_map(serde_json::Value::as_str).collect()
}
