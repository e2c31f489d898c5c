//! The work of each job that is more than a run. [`Lab`](crate::Lab) has the order of its steps.

pub mod bench;
pub mod cluster;
pub mod course;
pub mod export;
pub mod maps;
pub mod positions;
pub mod review;
pub mod serve;
pub mod suite;
pub mod train;
pub mod tune;
