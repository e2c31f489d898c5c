//! Tests of tron.
