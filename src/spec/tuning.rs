//! `[tune]`: the parameters to search, and how.

#[derive(Clone, Debug)]
pub struct Tune {
    /// Games, or puzzle instances, that the search may use.
    pub games: u64,
}
