//! What a journal keeps after a crash or damage, and what it leaves alone.

use std::fs;
use std::path::Path;

use super::*;
use crate::ErrorKind;

const KEY: SeriesKey = SeriesKey([7; 16]);

fn add(journal: &Journal, trials: Range<u32>, score: f64) {
    let mut block = Block::new(KEY, trials.start);
    trials.for_each(|number| block.push(&Trial::example(number, score)));
    journal.add_block(&block).unwrap();
}

/// The numbers and scores that it holds, which both ways of reading must agree on.
fn held(journal: &Journal, wanted: Range<u32>) -> Vec<(u32, f64)> {
    let (mut scores, mut trials) = (Vec::new(), Vec::new());
    journal.scores(KEY, wanted.clone(), |number, score| scores.push((number, score))).unwrap();
    let visit = |trial: &Trial<'_>| {
        assert_eq!(*trial, Trial::example(trial.number, trial.score()));
        trials.push((trial.number, trial.score()));
        Ok(())
    };
    journal.trials(KEY, wanted, &mut { visit }).unwrap();
    assert_eq!(scores, trials);
    scores
}

fn numbers(journal: &Journal) -> Vec<u32> {
    held(journal, 0..99).into_iter().map(|(number, _)| number).collect()
}

/// The bytes of a journal with a block for each of three trials, and where each block ends.
fn three_blocks(folder: &Path) -> (Vec<u8>, [usize; 3]) {
    let journal = Journal::create(folder, false).unwrap();
    let ends = [0, 1, 2].map(|number| {
        add(&journal, number..number + 1, 1.0);
        journal.contents().end as usize
    });
    (fs::read(&journal.store.path).unwrap(), ends)
}

/// A journal with `bytes`, opened for writing.
fn holding(bytes: &[u8], fresh: bool) -> (tempfile::TempDir, Result<Journal>) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(Journal::FILE), bytes).unwrap();
    let journal = Journal::create(folder.path(), fresh);
    (folder, journal)
}

#[test]
fn blocks_read_in_order_however_they_were_written_and_the_first_record_counts() {
    let journal = Journal::scratch().unwrap();
    add(&journal, 2..4, 1.0);
    add(&journal, 7..8, 0.5);
    add(&journal, 0..6, 0.0);
    assert_eq!(held(&journal, 1..9), [(1, 0.0), (2, 1.0), (3, 1.0), (4, 0.0), (5, 0.0), (7, 0.5)]);
    assert_eq!(journal.missing(KEY, 0..9), [6..7, 8..9]);
}

#[test]
fn a_journal_cut_at_any_byte_keeps_its_whole_blocks_and_takes_the_rest_again() {
    let (bytes, ends) = three_blocks(tempfile::tempdir().unwrap().path());
    for length in 0..=bytes.len() {
        let (_folder, journal) = holding(&bytes[..length], false);
        let journal = journal.unwrap();
        let kept = ends.iter().filter(|end| **end <= length).count() as u32;
        assert_eq!((numbers(&journal), journal.warning()), ((0..kept).collect(), None), "cut at {length}");
        (kept..3).for_each(|number| add(&journal, number..number + 1, 1.0));
        assert_eq!(fs::read(&journal.store.path).unwrap(), bytes);
    }
}

#[test]
fn a_flipped_bit_costs_only_the_block_it_is_in() {
    let (bytes, ends) = three_blocks(tempfile::tempdir().unwrap().path());
    for at in ends[0]..ends[1] {
        let mut damaged = bytes.clone();
        damaged[at] ^= 1 << (at % 8);
        let (_folder, journal) = holding(&damaged, false);
        let journal = journal.unwrap();
        assert_eq!(numbers(&journal), [0, 2], "byte {at}");
        assert!(journal.warning().unwrap().starts_with(&format!("{} bytes", ends[1] - ends[0])));
    }
}

#[test]
fn a_file_that_is_no_journal_is_refused_and_left_alone_even_when_starting_over() {
    for content in ["my notes\n", "tron-lab notes, longer than a header\n"] {
        for fresh in [false, true] {
            let (folder, journal) = holding(content.as_bytes(), fresh);
            assert_eq!(journal.err().unwrap().kind, ErrorKind::BadInput);
            assert_eq!(fs::read_to_string(folder.path().join(Journal::FILE)).unwrap(), content);
        }
    }
}

#[test]
fn another_format_is_refused_until_the_user_starts_over() {
    let (mut bytes, _) = three_blocks(tempfile::tempdir().unwrap().path());
    bytes[frame::MAGIC.len()] = 9;
    assert!(holding(&bytes, false).1.err().unwrap().message.contains("has format 9"));
    assert!(numbers(&holding(&bytes, true).1.unwrap()).is_empty());
}

#[test]
fn a_journal_in_use_can_be_read_but_not_locked_or_emptied() {
    let folder = tempfile::tempdir().unwrap();
    let journal = Journal::create(folder.path(), false).unwrap();
    add(&journal, 0..2, 1.0);
    for second in [Journal::create(folder.path(), true), Journal::read_locked(folder.path())] {
        assert!(second.err().unwrap().message.starts_with("another run is using"));
    }
    assert_eq!(numbers(&Journal::read(folder.path()).unwrap()), [0, 1]);
}
