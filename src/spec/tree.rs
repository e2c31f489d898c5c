//! TOML as a tree in which every value knows where it was written.

use std::ops::Range;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::text::LookAlike;
use crate::{Error, Param, Params, Place, Result, Sort, Source, Value, paths};

const MAX_KEY_PARTS: usize = 32;
/// Of tables and lists within each other. The journal must be able to read them back.
const MAX_DEPTH: usize = 64;

/// Keys in the order written.
#[derive(Clone, Debug, Default)]
pub struct TomlTable {
    pub entries: Vec<(String, TomlNode)>,
    pub place: Option<Place>,
}

#[derive(Clone, Debug)]
pub struct TomlNode {
    pub value: TomlValue,
    /// The key and its value. A default has none.
    pub place: Option<Place>,
}

#[derive(Clone, Debug)]
pub enum TomlValue {
    Scalar(Value),
    List(Vec<TomlNode>),
    Table(TomlTable),
}

impl TomlTable {
    pub fn parse(source: &Source) -> Result<Self> {
        let root = DeTable::parse(source.text()).map_err(|cause| syntax_error(source, &cause))?;
        Self::convert(source, root.get_ref(), source.place(0..0), 0)
    }

    fn convert(source: &Source, table: &DeTable<'_>, place: Place, depth: usize) -> Result<Self> {
        let mut written: Vec<_> = table.iter().collect();
        written.order_by_key(|(key, _)| key.span().start);
        let entries = written.into_iter().map(|(key, value)| {
            let on_one_line =
                source.text().get(key.span().start..value.span().end).is_some_and(|all| !all.contains('\n'));
            let has_own_value = value.span().start >= key.span().end;
            let span = if on_one_line && has_own_value { key.span().start..value.span().end } else { key.span() };
            Ok((key.get_ref().to_string(), TomlNode::convert(source, value, span, depth + 1)?))
        });
        Ok(Self { entries: entries.collect::<Result<_>>()?, place: Some(place) })
    }

    pub fn get(&self, key: &str) -> Option<&TomlNode> {
        self.entries.iter().find(|(name, _)| name == key).map(|(_, node)| node)
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|(key, _)| key.as_str())
    }

    pub fn take(&mut self, key: &str) -> Option<TomlNode> {
        let index = self.entries.iter().position(|(name, _)| name == key)?;
        Some(self.entries.remove(index).1)
    }

    /// Removes the table at `key`; a missing one is empty.
    pub fn take_table(&mut self, key: &str) -> Result<Self> {
        self.take(key).map_or_else(|| Ok(Self::default()), |node| node.into_table(key))
    }

    /// Replaces a value where it stands, or adds it at the end.
    pub fn insert(&mut self, key: &str, node: TomlNode) {
        match self.entries.iter_mut().find(|(name, _)| name == key) {
            Some((_, old)) => *old = node,
            None => self.entries.push((key.to_owned(), node)),
        }
    }

    /// Sets a nested key, making the tables on the way.
    pub fn insert_at(&mut self, path: &[String], node: TomlNode) -> Result<()> {
        let Some((key, rest)) = path.split_first() else { return Ok(()) };
        if path.len() > MAX_KEY_PARTS {
            return Err(node.error(format!("this key has more than {MAX_KEY_PARTS} parts")).remedy("nest it less"));
        }
        if path.len() + node.depth() > MAX_DEPTH {
            return Err(too_deep().at(node.place.as_ref()));
        }
        if rest.is_empty() {
            self.insert(key, node);
            return Ok(());
        }
        let mut inner = match self.get(key) {
            None => Self { entries: Vec::new(), place: node.place.clone() },
            Some(TomlNode { value: TomlValue::Table(table), .. }) => table.clone(),
            Some(_) => {
                return Err(node
                    .error(format!("{key} is not a table, so it has no key {:?}", rest[0]))
                    .remedy(format!("set {key} as a whole")));
            }
        };
        inner.insert_at(rest, node)?;
        self.insert(key, inner.into());
        Ok(())
    }

    /// The values under whole dotted keys, so that it makes no difference whether a key was quoted.
    /// A table that `is_value` stays whole.
    pub fn flatten(self, is_value: fn(&Self) -> bool) -> Vec<(String, TomlNode)> {
        let below = |(key, node): (String, TomlNode)| match node.value {
            TomlValue::Table(inner) if !is_value(&inner) => {
                inner.flatten(is_value).into_iter().map(|(rest, node)| (format!("{key}.{rest}"), node)).collect()
            }
            _ => vec![(key, node)],
        };
        self.entries.into_iter().flat_map(below).collect()
    }

    /// The values with their places, unchecked. Paths in them are relative to `base`.
    pub fn to_params(&self, base: &Path) -> Params {
        let mut params = Params::default();
        params.place.clone_from(&self.place);
        params.base = base.to_owned();
        for (key, node) in &self.entries {
            params.set_at(key, node.to_value(), node.place.clone());
        }
        params
    }

    /// The values checked against `declared`, with the defaults filled in.
    pub fn checked(&self, declared: &[Param], base: &Path) -> Result<Params> {
        self.to_params(base).checked(declared)
    }

    /// Bad input at `key`, or at the table if it has no such key.
    pub fn error(&self, key: &str, message: impl Into<String>) -> Error {
        Error::bad_input(message).at(self.get(key).and_then(|node| node.place.as_ref())).at(self.place.as_ref())
    }
}

impl TomlNode {
    pub fn new(value: &Value, place: Option<&Place>) -> Self {
        let item = match value {
            Value::List(items) => TomlValue::List(items.iter().map(|item| Self::new(item, place)).collect()),
            Value::Table(entries) => TomlValue::Table(TomlTable {
                entries: entries.iter().map(|(key, value)| (key.clone(), Self::new(value, place))).collect(),
                place: place.cloned(),
            }),
            scalar => TomlValue::Scalar(scalar.clone()),
        };
        Self { value: item, place: place.cloned() }
    }

    /// One TOML value on its own.
    pub(super) fn parse(source: &Source) -> Result<Self> {
        let value = DeValue::parse(source.text()).map_err(|cause| syntax_error(source, &cause))?;
        Self::convert(source, &value, value.span(), 0)
    }

    fn convert(source: &Source, value: &Spanned<DeValue<'_>>, span: Range<usize>, depth: usize) -> Result<Self> {
        let place = source.place(span);
        if depth > MAX_DEPTH {
            return Err(too_deep().at(Some(&place)));
        }
        let bad_number = || source.error(value.span(), "this number is out of range").remedy("give a smaller one");
        let item = match value.get_ref() {
            DeValue::Boolean(flag) => TomlValue::Scalar(Value::Flag(*flag)),
            DeValue::String(text) => TomlValue::Scalar(text.as_ref().into()),
            DeValue::Datetime(time) => TomlValue::Scalar(time.to_string().into()),
            DeValue::Integer(int) => {
                TomlValue::Scalar(i64::from_str_radix(int.as_str(), int.radix()).map_err(|_| bad_number())?.into())
            }
            DeValue::Float(float) => TomlValue::Scalar(float.as_str().parse::<f64>().map_err(|_| bad_number())?.into()),
            DeValue::Array(items) => TomlValue::List(
                items.iter().map(|item| Self::convert(source, item, item.span(), depth + 1)).collect::<Result<_>>()?,
            ),
            DeValue::Table(table) => TomlValue::Table(TomlTable::convert(source, table, place.clone(), depth)?),
        };
        Ok(Self { value: item, place: Some(place) })
    }

    pub fn to_value(&self) -> Value {
        match &self.value {
            TomlValue::Scalar(value) => value.clone(),
            TomlValue::List(items) => Value::List(items.iter().map(Self::to_value).collect()),
            TomlValue::Table(table) => {
                Value::Table(table.entries.iter().map(|(key, node)| (key.clone(), node.to_value())).collect())
            }
        }
    }

    /// Every text in it, however deep.
    pub fn texts(&self) -> Vec<String> {
        match &self.value {
            TomlValue::Scalar(value) => Vec::from_iter(value.as_text().map(String::from)),
            TomlValue::List(items) => items.iter().flat_map(Self::texts).collect(),
            TomlValue::Table(table) => table.entries.iter().flat_map(|(_, node)| node.texts()).collect(),
        }
    }

    fn depth(&self) -> usize {
        match &self.value {
            TomlValue::Scalar(_) => 0,
            TomlValue::List(items) => 1 + items.iter().map(Self::depth).max().unwrap_or(0),
            TomlValue::Table(table) => 1 + table.entries.iter().map(|(_, node)| node.depth()).max().unwrap_or(0),
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let TomlValue::Scalar(value) = &self.value { value.as_text() } else { None }
    }

    pub fn as_table(&self) -> Option<&TomlTable> {
        if let TomlValue::Table(table) = &self.value { Some(table) } else { None }
    }

    /// The items of a list; anything else stands for a list of one.
    pub fn into_list(self) -> Vec<Self> {
        if let TomlValue::List(items) = self.value { items } else { vec![self] }
    }

    /// `name` words the error.
    pub fn into_table(self, name: &str) -> Result<TomlTable> {
        match self.value {
            TomlValue::Table(table) => Ok(table),
            _ => Err(self
                .error(format!("{name} cannot be {}", self.to_value().to_toml()))
                .remedy(format!("give a table: [{name}] with its keys on the lines below"))),
        }
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::bad_input(message).at(self.place.as_ref())
    }
}

impl From<TomlTable> for TomlNode {
    fn from(table: TomlTable) -> Self {
        Self { place: table.place.clone(), value: TomlValue::Table(table) }
    }
}

fn too_deep() -> Error {
    Error::bad_input(format!("this is nested more than {MAX_DEPTH} deep")).remedy("nest it less")
}

/// The parser's complaint, with a remedy for the slips that people make most.
fn syntax_error(source: &Source, cause: &toml::de::Error) -> Error {
    let (text, span) = (source.text(), cause.span().unwrap_or(0..0));
    let at = text.floor_char_boundary(span.start);
    let line_start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    // Such a character is the cause if the line reads without it; in a comment or in quotes it does no harm.
    let mended: String =
        line.chars().filter_map(|letter| LookAlike::of(letter).map_or(Some(letter), |found| found.meant)).collect();
    let mended = [&text[..line_start], &mended, &text[line_start + line.len()..]].concat();
    let moves_on = |after: toml::de::Error| {
        after.span().is_some_and(|after| {
            source.line_and_column(at).0 <= mended[..mended.floor_char_boundary(after.start)].matches('\n').count()
        })
    };
    let look_alikes =
        line.char_indices().filter_map(|(offset, letter)| Some((line_start + offset, LookAlike::of(letter)?)));
    if let Some((at, found)) = look_alikes.min_by_key(|(offset, _)| offset.abs_diff(at))
        && DeTable::parse(&mended).err().is_none_or(moves_on)
    {
        return source.error(at..at + 1, format!("this is {}", found.name)).remedy(found.remedy);
    }
    let remedy = if cause.message().contains("duplicate") {
        "give each key and each [table] once"
    } else if cause.message().contains("escape") || cause.message().contains("unicode") {
        paths::ESCAPES
    } else {
        "a spec is TOML: key = value on each line, text and times in \"quotes\", numbers like 0.5, lists in [brackets]"
    };
    source.error(span, cause.message()).remedy(remedy)
}
