//! From a journal to tables, charts and pages.
