//! Map generators.
