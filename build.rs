//! Rebuilds the binary when a bundled file changes, which `include_dir!` cannot notice, and hashes
//! the code that decides how built-in bots play, so that an edited bot never reuses old games.

use std::fs;
use std::io;
use std::path::Path;

const BUNDLED: [&str; 3] = ["experiments", "maps", "models"];
const BEHAVIOUR: [&str; 3] = ["src/engine", "src/games", "src/random.rs"];

const FNV_START: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0100_0000_01b3;

/// FNV-1a over the Rust files at or below `path`, whatever their line endings.
fn extend(hash: u64, path: &Path) -> io::Result<u64> {
    if path.is_dir() {
        let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        entries.sort();
        return entries.iter().try_fold(hash, |hash, entry| extend(hash, entry));
    }
    let code = if path.extension().is_some_and(|extension| extension == "rs") { fs::read(path)? } else { Vec::new() };
    let bytes = code.into_iter().filter(|&byte| byte != b'\r');
    Ok(bytes.fold(hash, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME)))
}

fn main() -> io::Result<()> {
    for path in BUNDLED.iter().chain(&BEHAVIOUR) {
        assert!(Path::new(path).exists(), "{path} has moved: give build.rs its new place");
        println!("cargo::rerun-if-changed={path}");
    }
    // The main thread gets the 8 MB of stack that it has elsewhere, instead of Windows' 1 MB.
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        let is_msvc = std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|toolchain| toolchain == "msvc");
        println!("cargo::rustc-link-arg-bins={}8388608", if is_msvc { "/STACK:" } else { "-Wl,--stack," });
    }
    let hash = BEHAVIOUR.iter().try_fold(FNV_START, |hash, path| extend(hash, Path::new(path)))?;
    println!("cargo::rustc-env=LAB_BUILT_IN_HASH={hash:016x}");
    Ok(())
}
