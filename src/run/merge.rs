//! Joining shards into the journal of the whole run.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::journal::Note;
use super::{Journal, Plan, Results, Shard};
use crate::engine::{ProblemInfo, Registry};
use crate::outside::{self, FAULT_LOG, FileRecord};
use crate::{Error, Outputs, Result, Sort};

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
    problem: Arc<ProblemInfo>,
    parts: Vec<Part>,
    pub warnings: Vec<String>,
}

struct Part {
    shard: Shard,
    folder: PathBuf,
    played: u64,
    planned: u64,
    plan: Arc<Plan>,
}

impl Shards {
    /// Reads `folders`, each a shard or a folder of shards, and refuses those of different runs.
    pub fn gather(folders: &[PathBuf], registry: &Registry) -> Result<Self> {
        let (mut first, mut parts, mut warnings) = (None, Vec::new(), Vec::new());
        let mut files = HashMap::new();
        for folder in folders.iter().flat_map(|folder| shards_in(folder)) {
            let results = match Results::peek(&folder, registry) {
                // A task that never got to start is missing like any other.
                Err(_) if is_shard_name(&folder) && Journal::read_or_empty(&folder)?.is_blank() => continue,
                results => results?,
            };
            let (plan, reference) = first.get_or_insert_with(|| (results.plan.clone(), folder.clone()));
            if results.plan.identity() != plan.identity() {
                let (own, other, cause) = (folder.display(), reference.display(), difference(&results.plan, plan));
                return Err(Error::bad_input(format!("{own} is from another spec or version than {other}: {cause}"))
                    .remedy(
                        "run the stale shards again with the same spec, --set values and files, or leave them out",
                    ));
            }
            for (index, bot) in results.plan.configured.iter().enumerate() {
                let records = bot.version.map(|version| results.journal.files_of(version)).unwrap_or_default();
                let earlier: &mut Vec<FileRecord> = files.entry(index).or_default();
                if let Some(file) = outside::conflict(earlier, &records) {
                    let message = format!(
                        "{} was played with another {file} of {} than an earlier shard",
                        folder.display(),
                        bot.spec.name
                    );
                    return Err(
                        Error::bad_input(message).remedy("run the shards again, which replays only what is stale")
                    );
                }
                earlier.extend(records);
            }
            warnings.extend(results.journal.warning());
            let shard = results.plan.shard.unwrap_or(WHOLE);
            parts.push(Part { shard, folder, played: results.played, planned: results.planned, plan: results.plan });
        }
        let Some((plan, _)) = first else {
            return Err(Error::bad_input(format!("there is no shard with games in {}", folders[0].display()))
                .remedy("run the shards first, with `lab run SPEC --shard I/N`"));
        };
        // Where shards overlap and bots do not repeat, the order of the arguments must not matter.
        parts.order_by(|a, b| (a.shard, &a.folder).cmp(&(b.shard, &b.folder)));
        let problem = plan.problem(registry)?;
        Ok(Self { problem, plan: Plan { shard: None, ..Arc::unwrap_or_clone(plan) }, parts, warnings })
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
    pub fn join(mut self, journal: &Arc<Journal>, out: &Outputs<'_>) -> Result<Results> {
        let mut fault_log = Vec::new();
        // Each shard has a version of its own for an outside bot, and they were found to agree.
        for (index, version) in self.plan.configured.iter_mut().map(|bot| &mut bot.version).enumerate() {
            let ids = self.parts.iter().filter_map(|part| Some(part.plan.configured[index].version?.id));
            version.iter_mut().for_each(|version| version.id = ids.clone().fold(version.bot, |all, id| all.and(id)));
        }
        for part in &self.parts {
            absorb(journal, &self.plan, &Journal::read(&part.folder)?, &part.plan)?;
            if self.plan.has_unversioned_bots() && fault_log.len() < FAULT_LOG_LIMIT {
                fault_log.extend(fs::read(part.folder.join(FAULT_LOG)).unwrap_or_default());
            }
        }
        if !fault_log.is_empty() {
            out.write(FAULT_LOG, fault_log)?;
        }
        journal.adopt(&self.plan)?;
        Results::new(self.problem, Arc::new(self.plan), journal.clone())
    }
}

/// Copies a shard's games and notes, under the versions that its outside bots have in `plan`.
fn absorb(journal: &Journal, plan: &Plan, shard: &Journal, shard_plan: &Plan) -> Result<()> {
    let versions = shard_plan.configured.iter().zip(&plan.configured);
    let versions: Vec<_> = versions.filter_map(|(theirs, ours)| theirs.version.zip(ours.version)).collect();
    for &(theirs, ours) in &versions {
        let known = journal.files_of(ours);
        let records = shard.files_of(theirs).into_iter().map(|record| FileRecord { version: ours.id, ..record });
        let warning = shard.warning_of(theirs).map(|text| Note::Warning { version: ours.id, text });
        let mut notes = records.filter(|record| !known.contains(record)).map(Note::Files).chain(warning);
        notes.try_for_each(|note| journal.add_note(&note))?;
    }
    let series = plan.conditions().filter(|_| !versions.is_empty()).flat_map(|condition| plan.series(condition));
    let renamed: HashMap<_, _> =
        series.map(|series| (shard_plan.series_key(series), plan.series_key(series))).collect();
    journal.absorb(shard, &renamed)?;
    let mut faults =
        renamed.iter().flat_map(|(theirs, ours)| shard.faults(*theirs).into_iter().map(|fault| (ours.0, fault)));
    faults.try_for_each(|(series, (trial, entry))| journal.add_note(&Note::Fault { series, trial, entry }))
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

fn difference(plan: &Plan, reference: &Plan) -> String {
    let keys = [plan, reference].into_iter().filter_map(|plan| plan.spec.as_object()).flat_map(|spec| spec.keys());
    let setting = keys.filter(|key| *key != "charts" && plan.spec[key] != reference.spec[key]).min();
    let bot = plan.configured.iter().zip(&reference.configured).find(|(own, theirs)| own.key != theirs.key);
    match (setting, bot) {
        (Some(key), _) => format!("they differ in `{key}`"),
        _ if plan.revision != reference.revision || plan.lab_version != reference.lab_version => {
            "they were played by different releases of the lab".into()
        }
        (None, Some((bot, _))) => format!("the files of {} differ", bot.spec.name),
        _ if plan.matchups != reference.matchups => "they set different bots aside".into(),
        _ => "their maps differ".into(),
    }
}
