//! Tests of pursuit.
