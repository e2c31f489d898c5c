//! What a game or puzzle offers, declared as data: validation, `lab bots` and the JSON schema all
//! read these declarations, so none can fall behind.

use std::ops::RangeInclusive;

use crate::text::LookAlike;
use crate::{Error, Params, Result, Value, parse_duration};

/// The family that draws maps in the style of examples, and its key that names them.
pub const EXAMPLES: &str = "like";

/// As the name of a [`Param`], it stands for every key.
pub const ANY_KEY: &str = "*";

pub struct Catalog {
    /// The keys of `[rules]`.
    pub rules: Vec<Param>,
    /// Built-in bots or solvers. Each plays under its own name with its defaults.
    pub bots: Vec<Kind>,
    /// Families for `{ generate = ... }`.
    pub families: Vec<Kind>,
    /// Maps that need no file.
    pub maps: Vec<String>,
    /// What `maps` is when a spec leaves it out, written as in a spec.
    pub default_maps: Vec<Value>,
}

/// A bot, solver or generator family, with the keys of its table.
#[derive(Clone, Debug)]
pub struct Kind {
    pub name: &'static str,
    pub help: &'static str,
    pub params: Vec<Param>,
}

impl Kind {
    pub fn new(name: &'static str, help: &'static str, params: impl Into<Vec<Param>>) -> Self {
        Self { name, help, params: params.into() }
    }

    /// The kind called `name`; `what` ("bot", "family") words the error.
    pub fn find<'a>(kinds: &'a [Self], what: &str, name: &str) -> Result<&'a Self> {
        let found = kinds.iter().find(|kind| kind.name == name);
        found.ok_or_else(|| Error::unknown(what, name, kinds.iter().map(|kind| kind.name)))
    }

    /// The same kind with another default for `key`.
    #[must_use]
    pub fn with_default(mut self, key: &str, value: impl Into<Value>) -> Self {
        let param = self.params.iter_mut().find(|param| param.name == key);
        param.expect("the key is declared").default = Some(value.into());
        self
    }
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: &'static str,
    pub value_type: ValueType,
    pub default: Option<Value>,
    pub help: &'static str,
    pub need: Option<Need>,
}

/// What the other keys of its table must be for a key to have any effect.
#[derive(Clone, Copy, Debug)]
pub struct Need {
    /// As a spec would say it: `eval = "blend"`.
    pub what: &'static str,
    pub is_met: fn(&Params) -> bool,
}

#[derive(Clone, Debug)]
pub enum ValueType {
    Flag,
    Int(RangeInclusive<i64>),
    Float(RangeInclusive<f64>),
    Choice(Vec<&'static str>),
    Text,
    /// Text such as `"50ms"`.
    Duration,
    List,
    Table,
    /// One or more of the game's maps, by name or as text. [`Params::sources`] has them once a spec is read.
    Maps,
    /// Left to its reader to check.
    Any,
}

impl Param {
    pub fn new(name: &'static str, value_type: ValueType, help: &'static str) -> Self {
        Self { name, value_type, default: None, help, need: None }
    }

    pub fn flag(name: &'static str, help: &'static str) -> Self {
        Self::new(name, ValueType::Flag, help)
    }

    pub fn int(name: &'static str, range: RangeInclusive<i64>, help: &'static str) -> Self {
        Self::new(name, ValueType::Int(range), help)
    }

    pub fn float(name: &'static str, range: RangeInclusive<f64>, help: &'static str) -> Self {
        Self::new(name, ValueType::Float(range), help)
    }

    pub fn choice(name: &'static str, choices: &[&'static str], help: &'static str) -> Self {
        Self::new(name, ValueType::Choice(choices.to_vec()), help)
    }

    pub fn text(name: &'static str, help: &'static str) -> Self {
        Self::new(name, ValueType::Text, help)
    }

    /// Gives it a default.
    #[must_use]
    pub fn or(mut self, default: impl Into<Value>) -> Self {
        self.default = Some(default.into());
        self
    }

    #[must_use]
    pub fn needs(self, what: &'static str, is_met: fn(&Params) -> bool) -> Self {
        Self { need: Some(Need { what, is_met }), ..self }
    }

    /// `value` in its canonical form (`1` for a float becomes `1.0`), or why it does not fit.
    pub fn accept(&self, value: &Value) -> Result<Value> {
        let accepted = match (&self.value_type, value) {
            (ValueType::Int(range), _) => value.as_int().filter(|int| range.contains(int)).map(Value::Int),
            (ValueType::Float(range), _) => value.as_float().filter(|float| range.contains(float)).map(Value::Float),
            (ValueType::Choice(choices), Value::Text(text)) if !choices.contains(&text.as_str()) => {
                return Err(Error::unknown(self.name, text, choices));
            }
            (ValueType::Duration, Value::Text(text)) => parse_duration(text).ok().map(|_| value.clone()),
            (ValueType::Flag, Value::Flag(_))
            | (ValueType::Choice(_) | ValueType::Text, Value::Text(_))
            | (ValueType::List, Value::List(_))
            | (ValueType::Table, Value::Table(_))
            | (ValueType::Maps, Value::Text(_))
            | (ValueType::Any, _) => Some(value.clone()),
            (ValueType::Maps, Value::List(items)) => {
                (!items.is_empty() && items.iter().all(|item| item.as_text().is_some())).then(|| value.clone())
            }
            _ => None,
        };
        accepted.ok_or_else(|| {
            let message = format!("{} cannot be {}", self.name, value.to_toml());
            match value.as_text().and_then(|text| text.chars().find_map(LookAlike::of)) {
                Some(found) => Error::bad_input(format!("{message}: it holds {}", found.name)).remedy(found.remedy),
                None => Error::bad_input(message).remedy(format!("give {}", self.value_type.describe())),
            }
        })
    }
}

impl ValueType {
    pub fn describe(&self) -> String {
        match self {
            Self::Flag => "true or false".into(),
            Self::Int(range) if *range.end() == i64::MAX => format!("a whole number from {}", range.start()),
            Self::Int(range) => format!("a whole number from {} to {}", range.start(), range.end()),
            Self::Float(range) => format!("a number from {} to {}", range.start(), range.end()),
            Self::Choice(choices) => format!("one of {}", choices.join(", ")),
            Self::Text => "text in quotes".into(),
            Self::Duration => "a time with its unit, such as \"50ms\" or \"1.5s\"".into(),
            Self::List => "a list".into(),
            Self::Table => "a table".into(),
            Self::Maps => "a map's name, a path or a pattern in quotes, or a list of them".into(),
            Self::Any => "any value".into(),
        }
    }
}

impl Params {
    /// These values checked against `declared`, with the defaults filled in.
    pub fn checked(&self, declared: &[Param]) -> Result<Self> {
        let mut checked = self.clone();
        for (key, value) in self.iter() {
            let Some(param) = declared.iter().find(|param| [key, ANY_KEY].contains(&param.name)) else {
                let known = declared.iter().map(|param| param.name);
                return Err(Error::unknown("key", key, known).at(self.place_of(key)));
            };
            checked.set(key, param.accept(value).map_err(|error| error.at(self.place_of(key)))?);
        }
        for param in declared.iter().filter(|param| self.get(param.name).is_none()) {
            if let Some(default) = &param.default {
                checked.set(param.name, param.accept(default)?);
            }
        }
        Ok(checked)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn declared() -> [Param; 2] {
        [Param::float("alpha", 0.0..=1.0, "").or(0.1), Param::int("depth", 1..=9, "").or(4)]
    }

    #[test]
    fn a_whole_number_serves_as_a_float_and_defaults_are_filled_in() {
        let params = Params::default().with("alpha", 1).checked(&declared()).unwrap();
        assert_eq!(params.canonical(), "{ alpha = 1.0, depth = 4 }");
    }

    #[test]
    fn values_outside_the_range_are_refused_with_it() {
        for alpha in [1.5, f64::NAN] {
            let error = Params::default().with("alpha", alpha).checked(&declared()).unwrap_err();
            assert_eq!(error.remedy.unwrap(), "give a number from 0 to 1");
        }
        assert!(Params::default().with("depth", 2.5).checked(&declared()).is_err());
    }
}
