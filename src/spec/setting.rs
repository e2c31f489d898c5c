//! `--set KEY=VALUE`: TOML as people type it into a shell, where quotes are hard to come by.

use super::tree::{TomlNode, TomlTable, TomlValue};
use crate::{Place, Result, Source, Value};

/// The keys below which `a,b` is a list even without brackets.
const LIST_KEYS: [&str; 5] = ["players", "opponents", "maps", "instances", "sweep"];
/// Brackets nested deeper than this are plain text.
const MAX_NESTING: usize = 16;

#[derive(Clone, Debug)]
pub struct Setting {
    /// Never empty.
    pub path: Vec<String>,
    pub node: TomlNode,
}

impl Setting {
    pub fn new(key: &str, node: TomlNode) -> Self {
        Self { path: key_path(key), node }
    }

    pub fn parse(text: &str) -> Result<Self> {
        let source = Source::new("--set", text);
        let place = source.place(0..source.text().len());
        let malformed =
            || source.error(place.span.clone(), "a setting is KEY=VALUE").remedy("for example: --set mine.alpha=0.3");
        let (key, value) = split_assignment(source.text()).ok_or_else(malformed)?;
        let path = key_path(key);
        if path.iter().any(String::is_empty) || value.trim().is_empty() {
            return Err(malformed());
        }
        // A hash or a tag may look like a number.
        let mut names = path.iter().flat_map(|part| part.split('.'));
        if names.next_back() == Some(crate::outside::REVISION)
            && !names.any(|name| ["args", "attributes", "constants", "params"].contains(&name))
        {
            let names = split_outside_brackets(value.trim().trim_start_matches('[').trim_end_matches(']'), ',');
            let mut names: Vec<Value> = names.iter().map(|name| name.trim().trim_matches(['"', '\'']).into()).collect();
            let value = if names.len() == 1 { names.remove(0) } else { names.into() };
            return Ok(Self { path, node: TomlNode::new(&value, Some(&place)) });
        }
        let is_chart_list = ["charts.lines", "charts.references"].contains(&path.join(".").as_str());
        let is_list = LIST_KEYS.contains(&path[0].as_str()) || is_chart_list;
        let bare_list = is_list && split_outside_brackets(value, ',').len() > 1;
        let node = if bare_list { read_value(&format!("[{value}]"), &place, 0) } else { read_value(value, &place, 0) };
        Ok(Self { path, node })
    }

    pub fn key(&self) -> String {
        self.path.join(".")
    }
}

fn split_assignment(text: &str) -> Option<(&str, &str)> {
    let key = split_outside_brackets(text, '=')[0];
    Some((key, text.get(key.len() + 1..)?))
}

fn key_path(key: &str) -> Vec<String> {
    split_outside_brackets(key, '.').into_iter().map(|part| part.trim().trim_matches(['"', '\'']).to_owned()).collect()
}

/// Splits at each `separator` that is in no quotes or brackets.
pub fn split_outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let (mut depth, mut quote) = (0usize, None);
    let is_separator = |letter: char| {
        match (quote, letter) {
            (Some(open), _) if open == letter => quote = None,
            (None, '"' | '\'') => quote = Some(letter),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        letter == separator && depth == 0 && quote.is_none()
    };
    text.split(is_separator).collect()
}

/// TOML if it is TOML; else lists and tables of such values; else the text itself.
fn read_value(text: &str, place: &Place, nesting: usize) -> TomlNode {
    let text = text.trim();
    let inside = |open, close| {
        let inner = text.strip_prefix(open)?.strip_suffix(close).filter(|_| nesting < MAX_NESTING)?;
        Some(split_outside_brackets(inner, ',').into_iter().filter(|part| !part.trim().is_empty()))
    };
    let list = || Some(TomlValue::List(inside('[', ']')?.map(|item| read_value(item, place, nesting + 1)).collect()));
    let table = || {
        let mut table = TomlTable { entries: Vec::new(), place: Some(place.clone()) };
        for assignment in inside('{', '}')? {
            let (key, value) = split_assignment(assignment)?;
            table.insert_at(&key_path(key), read_value(value, place, nesting + 1)).ok()?;
        }
        Some(TomlValue::Table(table))
    };
    let toml = || Some(TomlNode::new(&TomlNode::parse(&Source::new("", text)).ok()?.to_value(), Some(place)).value);
    let item = toml().or_else(list).or_else(table).unwrap_or_else(|| TomlValue::Scalar(text.into()));
    TomlNode { value: item, place: Some(place.clone()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        let setting = Setting::parse(text).unwrap();
        format!("{} {}", setting.path.join("|"), setting.node.to_value().to_toml())
    }

    #[test]
    fn bare_words_need_no_quotes() {
        assert_eq!(read("mine.alpha=0.3"), "mine|alpha 0.3");
        assert_eq!(["a.revision=3", "a.args.revision=3"].map(read), [r#"a|revision "3""#, "a|args|revision 3"]);
        assert_eq!(read("budget.time = 50ms"), r#"budget|time "50ms""#);
        assert_eq!(read("opponents=wall,ta2"), r#"opponents ["wall", "ta2"]"#);
        assert_eq!(
            read("maps=[a/*.txt, {generate=maze, size=9}]"),
            r#"maps ["a/*.txt", { generate = "maze", size = 9 }]"#
        );
        assert_eq!(read("sweep.mine.revision=1.10,11768e9"), r#"sweep|mine|revision ["1.10", "11768e9"]"#);
        assert_eq!(read("title=α = 1, #2"), r#"title "α = 1, #2""#);
        assert_eq!(read(r#"sweep."v1.2.alpha"=0,1"#), "sweep|v1.2.alpha [0, 1]");
    }

    #[test]
    fn a_setting_needs_a_key_and_a_value() {
        for text in ["games", "=1", "games=", "mine..alpha=1", ""] {
            assert!(Setting::parse(text).is_err(), "{text}");
        }
    }
}
