//! From TOML to a validated experiment.

mod archives;
mod book;
mod charts;
mod class;
mod expect;
mod experiment;
mod helpers;
mod idle;
mod keys;
mod lineup;
mod map_sweep;
mod maps;
mod names;
mod near_misses;
mod overrides;
mod pairing;
mod pattern;
mod range;
mod read;
mod repeat;
mod resolved;
mod revisions;
mod roster;
mod schema;
mod search;
mod setting;
mod sheet;
mod stop;
mod submissions;
mod sweep;
mod template;
#[cfg(test)]
mod tests;
mod tree;
mod tuning;
mod written;

pub use self::sheet::Sheet;
pub use self::{
    book::{BOOK_FILE, BookStart},
    charts::{ChartSettings, Reference, SpecFile},
    class::Purpose,
    expect::*,
    experiment::*,
    keys::{DEFAULT_GAME, read_budget},
    maps::{MapsReader, POOLED},
    pairing::{Matchup, Pairing},
    range::round_to,
    repeat::Repeat,
    revisions::COMMITS,
    roster::COURSE_FILE,
    schema::schema,
    search::{Measurement, SearchTrace},
    stop::*,
    tree::*,
    tuning::*,
    written::Spec,
};
