//! Networks and their optimiser.
