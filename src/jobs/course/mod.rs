//! Running a course: a gradebook, feedback for each student, an autograder and a league. The games are ordinary runs.

mod adjustments;
pub mod autograder;
mod bot_files;
mod breaches;
mod failure;
pub mod feedback;
pub mod gradebook;
pub mod league;
pub mod rubric;
pub mod secret;

/// A name as one part of a path on any system.
fn file_name(name: &str) -> String {
    let spelt = |(at, letter): (usize, char)| match letter {
        '/' | '\\' | ':' | '*' | '?' | '"' | '<' | '>' | '|' => format!("%{:02X}", letter as u32),
        '.' if at == 0 => "%2E".into(),
        _ => letter.into(),
    };
    name.char_indices().map(spelt).collect()
}
