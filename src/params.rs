//! A table of settings (of a bot, the rules or a generator), each remembering where it was written.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};

use crate::{Error, Place, Result, Source, paths};

/// The value of a key in a spec.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    /// `true` or `false`.
    Flag(bool),
    /// A whole number.
    Int(i64),
    /// A number with a decimal point.
    Float(#[serde(with = "any_float")] f64),
    /// Text, which may spell a time such as `50ms`.
    Text(String),
    /// Values in order.
    List(Vec<Value>),
    /// Values by key.
    Table(BTreeMap<String, Value>),
}

impl Value {
    /// A whole number, also from a float without a fraction, so that `1e6` is a count.
    pub fn as_int(&self) -> Option<i64> {
        match *self {
            Self::Int(int) => Some(int),
            Self::Float(float) if float.fract() == 0.0 && float.abs() < 9e15 => Some(float as i64),
            _ => None,
        }
    }

    /// Any number.
    pub fn as_float(&self) -> Option<f64> {
        match *self {
            Self::Int(int) => Some(int as f64),
            Self::Float(float) => Some(float),
            _ => None,
        }
    }

    /// The text, if it is text.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The items of a list; anything else stands for a list of one.
    pub(crate) fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { std::slice::from_ref(self) }
    }

    /// As it would be written in a spec.
    pub fn to_toml(&self) -> String {
        self.to_toml_value().to_string()
    }

    pub(crate) fn to_toml_value(&self) -> toml::Value {
        match self {
            Self::Float(float) => (*float).into(),
            Self::List(items) => items.iter().map(Self::to_toml_value).collect::<Vec<_>>().into(),
            Self::Table(table) => {
                toml::Value::Table(table.iter().map(|(key, value)| (key.clone(), value.to_toml_value())).collect())
            }
            other => toml::Value::try_from(other).expect("it is a flag, a whole number or text"),
        }
    }
}

/// JSON has no number for `inf` or `nan`, so these are stored as `{ "$float": "inf" }`. Format 1 had `null`.
mod any_float {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    #[derive(Serialize, Deserialize)]
    #[serde(untagged, deny_unknown_fields)]
    enum Stored {
        Finite(f64),
        Spelt {
            #[serde(rename = "$float")]
            text: String,
        },
        Null,
    }

    pub fn serialize<S: Serializer>(float: &f64, serializer: S) -> Result<S::Ok, S::Error> {
        if float.is_finite() { Stored::Finite(*float) } else { Stored::Spelt { text: float.to_string() } }
            .serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
        match Stored::deserialize(deserializer)? {
            Stored::Finite(float) => Ok(float),
            Stored::Spelt { text } => text.parse().map_err(D::Error::custom),
            Stored::Null => Ok(f64::INFINITY),
        }
    }
}

/// For labels and cells: text goes without quotes.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.pad(text),
            Self::Float(float) => float.fmt(f),
            _ => f.pad(&self.to_toml()),
        }
    }
}

macro_rules! value_from {
    ($($from:ty => $variant:ident),*) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}
value_from!(bool => Flag, i32 => Int, i64 => Int, f64 => Float, &str => Text, String => Text);

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        Vec::from(items).into()
    }
}

/// A positive time of at most a year, such as `50ms` or `1.5s`.
pub fn parse_duration(text: &str) -> Result<Duration> {
    const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
    let time = humantime::parse_duration(text).ok().filter(|time| !time.is_zero() && *time <= YEAR);
    time.ok_or_else(|| {
        Error::bad_input(format!("{text:?} is not a time"))
            .remedy("give a positive time with its unit, such as 50ms or 1.5s")
    })
}

/// As [`parse_duration`], but a bare number is seconds.
pub fn parse_time(text: &str) -> Result<Duration> {
    parse_duration(&text.parse::<f64>().map_or_else(|_| text.to_owned(), |seconds| format!("{seconds}s")))
}

/// The typed getters are for tables that have been [`checked`](Self::checked), and for keys that
/// are declared with a default or known to be present: anything else is a bug, and panics.
/// When they are stored, their places are left out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Params {
    values: BTreeMap<String, Value>,
    #[serde(skip)]
    places: BTreeMap<String, Place>,
    /// The files that the text of some values comes from.
    #[serde(skip)]
    files: Vec<Source>,
    /// Where the table itself was written.
    #[serde(skip)]
    pub place: Option<Place>,
    /// The folder of the spec, which paths are relative to.
    #[serde(serialize_with = "absolute")]
    pub base: PathBuf,
}

fn absolute<S: Serializer>(folder: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&std::path::absolute(folder.join(".")).unwrap_or_default().to_string_lossy())
}

impl Params {
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.values.insert(key.to_owned(), value.into());
    }

    pub fn set_at(&mut self, key: &str, value: Value, place: Option<Place>) {
        self.set(key, value);
        self.places.extend(place.map(|place| (key.to_owned(), place)));
    }

    #[must_use]
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.set(key, value);
        self
    }

    /// Makes the text of `files` the value of `key`, so that whatever stores these settings, or is keyed by them, has it.
    pub fn set_files(&mut self, key: &str, files: Vec<Source>) {
        self.set(key, files.iter().map(Source::text).collect::<Vec<_>>());
        self.files.extend(files);
    }

    /// All that [`Self::set_files`] was given.
    pub fn files(&self) -> &[Source] {
        &self.files
    }

    /// Each text at `key`, under the name of its file if that is known.
    pub fn sources(&self, key: &str) -> Vec<Source> {
        let file = |text: &str| self.files.iter().find(|file| file.text() == text).cloned();
        let texts = self.get(key).map_or(&[][..], Value::items).iter().filter_map(Value::as_text);
        texts.map(|text| file(text).unwrap_or_else(|| Source::new(key, text))).collect()
    }

    pub fn remove(&mut self, key: &str) -> Option<Value> {
        self.values.remove(key)
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.values.get(key)
    }

    /// In the order of the keys.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.values.iter().map(|(key, value)| (key.as_str(), value))
    }

    /// Where `key` was written, else where the table was.
    pub fn place_of(&self, key: &str) -> Option<&Place> {
        self.places.get(key).or(self.place.as_ref())
    }

    /// Bad input at `key`.
    pub fn error(&self, key: &str, message: impl Into<String>) -> Error {
        Error::bad_input(message).at(self.place_of(key))
    }

    pub fn to_value(&self) -> Value {
        Value::Table(self.values.clone())
    }

    /// Text that is equal exactly when the settings are.
    pub fn canonical(&self) -> String {
        self.to_value().to_toml()
    }

    fn typed<'a, T>(&'a self, key: &str, read: impl FnOnce(&'a Value) -> Option<T>) -> T {
        self.get(key).and_then(read).unwrap_or_else(|| panic!("{key} is not a checked key of this type"))
    }

    pub fn flag(&self, key: &str) -> bool {
        self.typed(key, |value| if let Value::Flag(flag) = value { Some(*flag) } else { None })
    }

    pub fn int(&self, key: &str) -> i64 {
        self.typed(key, Value::as_int)
    }

    pub fn count(&self, key: &str) -> usize {
        self.typed(key, |value| value.as_int()?.try_into().ok())
    }

    pub fn float(&self, key: &str) -> f64 {
        self.typed(key, Value::as_float)
    }

    pub fn text(&self, key: &str) -> &str {
        self.typed(key, Value::as_text)
    }

    pub fn duration(&self, key: &str) -> Duration {
        self.typed(key, |value| parse_duration(value.as_text()?).ok())
    }

    /// The existing file or folder that the text at `key` names.
    pub fn path(&self, key: &str) -> Result<PathBuf> {
        let path = self.text(key);
        paths::locate(&self.base, path)
            .ok_or_else(|| self.error(key, format!("cannot find {path:?}")).remedy(paths::remedy(path)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_survives_json_and_keeps_its_toml() {
        let floats = Value::from([f64::INFINITY, f64::NEG_INFINITY, f64::NAN, 1.0]);
        let value =
            Value::from([floats, Value::from(["inf"]), 1.into(), Value::Table([("a".into(), 0.5.into())].into())]);
        let stored: Value = serde_json::from_str(&serde_json::to_string(&value).unwrap()).unwrap();
        assert_eq!(stored.to_toml(), r#"[[inf, -inf, nan, 1.0], ["inf"], 1, { a = 0.5 }]"#);
        assert_eq!(serde_json::from_str::<Value>("null").unwrap(), Value::Float(f64::INFINITY));
    }
}
