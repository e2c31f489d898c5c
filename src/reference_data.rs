//! The reference data that the `#[ignore]`d tests compare against. It is not part of the project.

use std::path::PathBuf;

pub fn path(file: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("LAB_REFERENCE_DIR").expect("set LAB_REFERENCE_DIR to the reference data"))
        .join(file)
}

pub fn text(file: &str) -> String {
    std::fs::read_to_string(path(file)).unwrap_or_else(|cause| panic!("cannot read {file}: {cause}"))
}

pub fn rows<T: serde::de::DeserializeOwned>(file: &str) -> Vec<T> {
    let rows: Vec<T> = csv::Reader::from_reader(text(file).as_bytes()).deserialize().map(Result::unwrap).collect();
    assert!(!rows.is_empty(), "{file} has no rows");
    rows
}
