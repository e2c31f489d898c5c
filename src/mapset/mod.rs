//! Sets of generated maps.
