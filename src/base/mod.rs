//! What all other folders build on: errors, settings, files, hashes, random streams and cancelling.

pub mod bundle;
pub mod cancel;
pub mod catalog;
pub mod digest;
pub mod error;
pub mod event;
pub mod files;
pub mod numbers;
pub mod params;
pub mod random;
#[cfg(test)]
pub mod reference;
pub mod source;
