//! Rebuilds the binary when a bundled file changes, which `include_dir!` cannot notice.

fn main() {
    println!("cargo::rerun-if-changed=bundled");
    // The main thread gets the 8 MB of stack that it has elsewhere, instead of Windows' 1 MB.
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        let is_msvc = std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|toolchain| toolchain == "msvc");
        println!("cargo::rustc-link-arg-bins={}8388608", if is_msvc { "/STACK:" } else { "-Wl,--stack," });
    }
}
