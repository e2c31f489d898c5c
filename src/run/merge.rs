//! Joining shards into the journal of the whole run.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Journal, Plan, Results, Shard};
use crate::base::{Error, Result, files};
use crate::bridge::FAULT_LOG;

/// How many shards an error names.
const NAMED: usize = 20;
/// No further shard's fault log is added to a joined one of this many bytes.
const FAULT_LOG_LIMIT: usize = 1 << 20;
/// A run that was not split is the only shard of one.
const WHOLE: Shard = Shard { index: 0, count: 1 };

/// Shards that have been found to belong together.
pub struct Shards {
    /// Of the whole run.
    plan: Plan,
    parts: Vec<Part>,
    pub warnings: Vec<String>,
}

struct Part {
    shard: Shard,
    folder: PathBuf,
    played: u64,
    planned: u64,
}

impl Shards {
    /// Reads `folders`, each a shard or a folder of shards, and refuses those of different runs.
    pub fn gather(folders: &[PathBuf]) -> Result<Self> {
        let (mut first, mut parts, mut warnings) = (None, Vec::new(), Vec::new());
        for folder in folders.iter().flat_map(|folder| shards_in(folder)) {
            let results = match Results::peek(&folder) {
                // A task that never got to start is missing like any other.
                Err(_) if is_shard_name(&folder) && Journal::read_or_empty(&folder)?.is_blank() => continue,
                results => results?,
            };
            let (plan, reference) = first.get_or_insert_with(|| (results.plan.clone(), folder.clone()));
            check_fit(&results.plan, &folder, plan, reference)?;
            warnings.extend(results.journal.warning());
            let shard = results.plan.shard.unwrap_or(WHOLE);
            parts.push(Part { shard, folder, played: results.played, planned: results.planned });
        }
        let Some((plan, _)) = first else {
            return Err(Error::bad_input(format!("there is no shard with games in {}", folders[0].display()))
                .remedy("run the shards first, with `lab run SPEC --shard I/N`"));
        };
        // Where shards overlap and bots do not repeat, the order of the arguments must not matter.
        parts.sort_by(|a, b| (a.shard, &a.folder).cmp(&(b.shard, &b.folder)));
        Ok(Self { plan: Plan { shard: None, ..Arc::unwrap_or_clone(plan) }, parts, warnings })
    }

    /// Succeeds if some split is there in full, and else names what the most complete one lacks.
    pub fn check_complete(&self) -> Result<()> {
        let mut splits: BTreeMap<u32, BTreeMap<u32, &Part>> = BTreeMap::new();
        for part in &self.parts {
            let best = splits.entry(part.shard.count).or_default().entry(part.shard.index).or_insert(part);
            if part.played > best.played {
                *best = part;
            }
        }
        let lacking = splits.iter().map(|(&count, found)| {
            let lack = |index| match found.get(&index) {
                None => Some(format!("{} is missing", Shard { index, count }.folder())),
                Some(Part { folder, played, planned, .. }) => (played < planned).then(|| {
                    format!("{} has only {played} of its {planned} {}", folder.display(), self.plan.trial.words.games)
                }),
            };
            (0..count).filter_map(lack).collect::<Vec<_>>()
        });
        let mut lacking = lacking.min_by_key(Vec::len).unwrap_or_default();
        if lacking.is_empty() {
            return Ok(());
        }
        if lacking.len() > NAMED {
            let more = lacking.drain(NAMED..).count();
            lacking.push(format!("and {more} more"));
        }
        Err(Error::bad_input(format!("the shards are not complete: {}", lacking.join("; ")))
            .remedy("run each with `lab run SPEC --shard I/N`, or merge what there is with --partial"))
    }

    /// Whether one of the shards lies in `folder` itself.
    pub fn includes(&self, folder: &Path) -> bool {
        let folder = folder.canonicalize().ok();
        self.parts.iter().any(|part| part.folder.canonicalize().ok() == folder)
    }

    /// Adds their games to `journal`, the one in `out`.
    pub fn join(self, journal: &Arc<Journal>, out: &Path) -> Result<Results> {
        let mut fault_log = Vec::new();
        for part in &self.parts {
            journal.absorb(&Journal::read(&part.folder)?)?;
            if fault_log.len() < FAULT_LOG_LIMIT {
                fault_log.extend(fs::read(part.folder.join(FAULT_LOG)).unwrap_or_default());
            }
        }
        if !fault_log.is_empty() {
            files::write_whole(&out.join(FAULT_LOG), fault_log)?;
        }
        journal.adopt(&self.plan)?;
        Results::new(Arc::new(self.plan), journal.clone())
    }
}

fn is_shard_name(folder: &Path) -> bool {
    let numbers = folder.file_name().and_then(|name| name.to_str()?.strip_prefix("shard-"));
    numbers.is_some_and(|numbers| numbers.replacen("-of-", "/", 1).parse::<Shard>().is_ok())
}

/// The shard folders in `folder`, or else `folder` itself.
fn shards_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut shards: Vec<_> = entries.filter(|path| is_shard_name(path) && path.is_dir()).collect();
    shards.sort();
    if shards.is_empty() { vec![folder.to_owned()] } else { shards }
}

fn check_fit(plan: &Plan, folder: &Path, reference: &Plan, reference_folder: &Path) -> Result<()> {
    let (folder, reference_folder) = (folder.display(), reference_folder.display());
    if plan.identity() != reference.identity() {
        let cause = difference(plan, reference);
        return Err(Error::bad_input(format!(
            "{folder} is from another spec or version than {reference_folder}: {cause}"
        ))
        .remedy("run the stale shards again with the same spec, --set values and files, or leave them out"));
    }
    Ok(())
}

fn difference(plan: &Plan, reference: &Plan) -> String {
    let keys = [plan, reference].into_iter().filter_map(|plan| plan.spec.as_object()).flat_map(|spec| spec.keys());
    let setting = keys.filter(|key| plan.spec[key] != reference.spec[key]).min();
    let bot = plan.configured.iter().zip(&reference.configured).find(|(own, theirs)| own.key != theirs.key);
    match (setting, bot) {
        (Some(key), _) => format!("they differ in `{key}`"),
        _ if plan.built_in_hash != reference.built_in_hash => "they were played by different builds of the lab".into(),
        (None, Some((bot, _))) => format!("the files of {} differ", bot.spec.name),
        _ if plan.matchups != reference.matchups => "they set different bots aside".into(),
        _ => "their maps differ".into(),
    }
}
