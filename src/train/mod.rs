//! Jobs that play games to make a model.
