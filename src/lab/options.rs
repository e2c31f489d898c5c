//! How the options of jobs are declared once. Each is a documented field of a struct that derives `clap::Args`, so the
//! command line and Python parse that struct, and Rust gets the same defaults. The job itself checks the ranges.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::{BalanceOptions, CheckOptions, GenerateOptions, HuntOptions, MapSetOptions, ReviewOptions, TestOptions};
use crate::{Param, Result, parse_duration};

/// For options with declared defaults: `default()` is what an empty command line gives.
macro_rules! default_as_declared {
    ($($options:ty),*) => {$(
        impl Default for $options {
            fn default() -> Self {
                let nothing = <Self as clap::Args>::augment_args(clap::Command::new("lab")).get_matches_from(["lab"]);
                clap::FromArgMatches::from_arg_matches(&nothing).expect("no option is required")
            }
        }
    )*};
}
default_as_declared!(CheckOptions, GenerateOptions, HuntOptions, MapSetOptions, ReviewOptions, TestOptions);

impl Default for BalanceOptions {
    fn default() -> Self {
        CheckOptions::default().self_play
    }
}

pub fn check_range(flag: &'static str, value: impl Into<Option<u32>>, range: RangeInclusive<i64>) -> Result<()> {
    value.into().map_or(Ok(()), |value| Param::int(flag, range, "").accept(&i64::from(value).into()).map(drop))
}

/// Holds a time from Rust to the limits of one that is typed.
pub fn check_time(time: Duration) -> Result<()> {
    parse_duration(&humantime::format_duration(time).to_string()).map(drop)
}
