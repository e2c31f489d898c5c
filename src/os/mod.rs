//! Every call that differs between operating systems.

pub mod signals;
