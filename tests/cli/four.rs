//! Tests of four.
