//! From an experiment to a journal of finished games.
