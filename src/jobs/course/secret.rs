//! Keeping withheld maps secret: none that students can have is graded on, and the seed behind them cannot be guessed.

use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::Path;

use crate::spec::{Experiment, MapText, Maps};
use crate::{Digest, Error, Result, Rng, Source, bundle};

/// A student could try every seed below this.
const GUESSABLE: u64 = 1_000_000_000;
const FILE_LIMIT: u64 = 64 << 20;
const OWN_MAPS: &str = "write { generate = \"secret\", withheld = true }, for which the lab draws a secret seed; or \
                        make a set by `lab maps generate` with a --seed of 15 digits or so";

/// A number that nobody can work out. The system's randomness keys the hash.
pub fn draw() -> u64 {
    (RandomState::new().hash_one(0) >> 1).max(GUESSABLE)
}

/// Refuses withheld maps that students can have, and mixes a secret into seeds that they could guess.
///
/// The secret is kept beside the spec, or without one in `folder`. `class_seed` is the seed that the class has been
/// graded with, which holds unless the spec has a usable one.
pub fn protect(experiment: &mut Experiment, folder: &Path, class_seed: Option<u64>) -> Result<()> {
    check_listed(experiment)?;
    let spec = experiment.spec_file.as_ref().map(|file| Path::new(&file.path));
    let (path, written) = (spec.unwrap_or(&folder.join(&experiment.name)).with_extension("seed"), experiment.seed);
    let needs_secret = written < GUESSABLE
        && experiment.maps.iter().filter(|entry| entry.withheld).any(|entry| match entry.maps {
            Maps::Listed(_) => false,
            Maps::Set { seed, .. } => seed < GUESSABLE,
            Maps::Fresh { .. } => true,
        });
    let seed = match class_seed {
        Some(seed) if needs_secret && seed >= GUESSABLE || !needs_secret && written == 0 => seed,
        _ if needs_secret => mixed(kept_secret(&path, &mut experiment.notes)?, written),
        _ => written,
    };
    for entry in &mut experiment.maps {
        match &mut entry.maps {
            Maps::Set { seed: own, .. } if *own == written => *own = seed,
            Maps::Set { seed: own, .. } if entry.withheld && *own < GUESSABLE => *own = mixed(seed, *own),
            _ => {}
        }
    }
    experiment.seed = seed;
    experiment.resolved["seed"] = seed.into();
    experiment.class.private.push(path);
    Ok(())
}

fn mixed(secret: u64, seed: u64) -> u64 {
    (Rng::new(Digest::of("secret").and_number(secret), seed).next_u64() >> 1).max(GUESSABLE)
}

/// The number in the file at `path`, which is drawn if there is none.
fn kept_secret(path: &Path, notes: &mut Vec<String>) -> Result<u64> {
    if !path.exists() {
        let folder = path.parent().unwrap_or(path);
        // A temporary file is for its owner's eyes only, and stays so under its new name.
        let file = std::fs::create_dir_all(folder).and_then(|()| tempfile::NamedTempFile::new_in(folder));
        let kept = file.and_then(|mut file| {
            writeln!(file, "{}", draw())?;
            Ok(file.persist_noclobber(path)?)
        });
        kept.map_err(|cause| Error::io("write", path, &cause).remedy("give the spec a seed of 15 digits or so"))?;
        notes.push(format!("the withheld maps come from a new secret in {}: keep it, and tell nobody", path.display()));
    }
    let source = Source::open(path, FILE_LIMIT)?;
    source.text().trim().parse().ok().filter(|secret| *secret >= GUESSABLE).ok_or_else(|| {
        let error = source.error(0..source.text().len(), "this is no number of 10 to 19 digits");
        error.remedy("restore the file, or delete it for a new secret and other maps")
    })
}

fn check_listed(experiment: &Experiment) -> Result<()> {
    let listed = experiment.maps.iter().flat_map(|entry| match &entry.maps {
        Maps::Listed(maps) => maps.iter().map(|map| (entry, map)).collect(),
        _ => Vec::new(),
    });
    let (withheld, public): (Vec<_>, Vec<_>) = listed.partition(|(entry, _)| entry.withheld);
    let content = |text: &str| text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n").trim().to_owned();
    let bundled = bundle::files().into_iter().filter(|(name, _)| !withheld.is_empty() && name.starts_with("maps/"));
    let bundled: Vec<_> = bundled.map(|(_, bytes)| content(&String::from_utf8_lossy(bytes))).collect();
    let public: Vec<_> = public.iter().map(|(_, map)| content(map.source.text())).collect();
    for (entry, map) in withheld {
        let text = content(map.source.text());
        let why = if map.file.is_none() || bundled.contains(&text) {
            "comes with the lab".into()
        } else if public.contains(&text) {
            "is among the public maps too".into()
        } else if let Some(seed) = seed_of(map).filter(|seed| *seed < GUESSABLE) {
            format!("is what `lab maps generate` makes from the seed {seed}")
        } else {
            continue;
        };
        let error = Error::bad_input(format!("the withheld {} {why}, so every student can have it", map.name));
        return Err(error.at(entry.place.as_ref()).remedy(OWN_MAPS));
    }
    Ok(())
}

/// The seed that `map` was generated from, if the files of its set tell.
fn seed_of(map: &MapText) -> Option<u64> {
    let file = map.file.as_ref()?;
    let [manifest, script] =
        ["manifest.csv", "regenerate.sh"].map(|name| Source::open(&file.with_file_name(name), FILE_LIMIT).ok());
    manifest.filter(|manifest| manifest.text().contains(&*file.file_stem().unwrap_or_default().to_string_lossy()))?;
    let script = script?;
    let (_, flags) = script.text().split_once("lab maps generate")?;
    flags.split_whitespace().skip_while(|word| *word != "--seed").nth(1)?.parse().ok()
}
