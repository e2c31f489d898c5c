//! Jobs that play games to find parameters.
