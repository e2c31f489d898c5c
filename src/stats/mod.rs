//! Intervals, tests and ratings.
