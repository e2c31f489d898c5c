//! From TOML to a validated experiment.
