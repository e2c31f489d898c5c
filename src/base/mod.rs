//! What all other folders build on: errors, settings, files, hashes, random streams and cancelling.

pub mod bits;
pub mod bundle;
pub mod cancel;
pub mod catalog;
pub mod digest;
pub mod error;
pub mod event;
pub mod files;
pub mod numbers;
pub mod params;
pub mod paths;
pub mod program;
pub mod random;
#[cfg(test)]
pub mod reference;
pub mod sheet;
pub mod source;
pub mod text;

pub use self::cancel::{CancelToken, InterruptDeadline};
pub use self::catalog::{Catalog, Kind, Param, ValueType};
pub use self::digest::Digest;
pub use self::error::{Error, ErrorKind, Place, Result};
pub use self::event::{Event, EventSink};
pub use self::files::PendingFile;
pub use self::params::{Params, Value, parse_duration};
pub use self::random::Rng;
pub use self::sheet::Sheet;
pub use self::source::Source;
