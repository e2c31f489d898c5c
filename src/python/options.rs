//! A job's keyword arguments, read by the declarations that the command line has of them.

use std::collections::BTreeMap;
use std::ffi::OsString;

use pyo3::prelude::*;

use crate::{Error, Result};

#[derive(FromPyObject)]
pub enum Given {
    Switch(bool),
    Words(Vec<OsString>),
}

/// By the names of the options' fields.
pub type Keywords = BTreeMap<String, Given>;

pub fn read<T: clap::Args>(keywords: Keywords) -> Result<T> {
    let (command, mut words) = (T::augment_args(clap::Command::new("").no_binary_name(true)), Vec::new());
    for (name, given) in keywords {
        let unknown = || Error::unknown("option", &name, command.get_arguments().map(|option| option.get_id()));
        let option = command.get_arguments().find(|option| option.get_id() == &name).ok_or_else(unknown)?;
        let flag = OsString::from(format!("--{}", option.get_long().expect("every option has a flag")));
        match given {
            Given::Switch(is_on) => words.extend(is_on.then_some(flag)),
            Given::Words(values) => {
                let choices = option.get_possible_values();
                for value in values {
                    let text = value.to_string_lossy();
                    if !choices.is_empty() && choices.iter().all(|choice| choice.get_name() != text) {
                        return Err(Error::unknown(&name, &text, choices.iter().map(|choice| choice.get_name())));
                    }
                    words.push([flag.clone(), value].join("=".as_ref()));
                }
            }
        }
    }
    command.try_get_matches_from(words).and_then(|matches| T::from_arg_matches(&matches)).map_err(|refusal| {
        // A blank line parts the cause from the command's usage.
        Error::bad_input(refusal.to_string().split("\n\n").next().unwrap_or_default())
    })
}
