//! Rebuilds the binary when a bundled file changes, which `include_dir!` cannot notice.

fn main() {
    for folder in ["experiments", "maps", "models"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
