//! `report.md`.

use super::{Document, Table};
use crate::report::plots::Plot;

pub fn text(document: &Document, tables: &[Table], plots: &[Plot]) -> String {
    let list =
        |items: &[String]| items.iter().map(|item| format!("- {}", escaped(item))).collect::<Vec<_>>().join("\n");
    let mut blocks = vec![format!("# {}", escaped(&document.title))];
    blocks.extend(document.status.iter().map(|status| format!("**{}**", escaped(status))));
    blocks.extend(document.findings.first().map(|answer| escaped(answer)));
    let section = |table: &Table| [format!("## {}", escaped(&table.title)), grid(table), escaped(&table.caption())];
    let picture = |plot: &Plot| format!("![{}]({})", escaped(&plot.title), plot.file("svg"));
    blocks.extend(tables.iter().filter(|table| table.is_roster).flat_map(section));
    blocks.extend(plots.first().map(picture));
    let titled_list =
        |title: &str, items: &[String]| (!items.is_empty()).then(|| format!("## {title}\n\n{}", list(items)));
    blocks.extend(titled_list("Details", document.findings.get(1..).unwrap_or_default()));
    for (title, text) in &document.listings {
        // Indented, a code block has no fence for its text to close.
        blocks.push(format!("## {}\n\n    {}", escaped(title), text.trim_end().replace('\n', "\n    ")));
    }
    blocks.extend(titled_list("Warnings", &document.warnings));
    blocks.extend(tables.iter().filter(|table| !table.is_roster && !table.is_long()).flat_map(section));
    if let Some(review) = &document.review {
        blocks.extend(titled_list("Why games were lost", &review.findings));
        for table in &review.tables {
            blocks.extend([format!("### {}", table.title), grid(table), escaped(&table.caption())]);
        }
    }
    blocks.extend(plots.get(1).map(|_| "## More charts".to_owned()));
    blocks.extend(plots.iter().skip(1).map(picture));
    blocks.extend(tables.iter().filter(|table| table.is_long()).flat_map(section));
    blocks.extend(titled_list("Method", &document.method));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn grid(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let row = |cells: &Vec<String>, is_best: bool| {
        let bold = |cell: &String| {
            if is_best && !cell.trim().is_empty() { format!("**{}**", inline(cell.trim())) } else { inline(cell) }
        };
        line(cells.iter().map(bold).collect())
    };
    let rows = table.rows.iter().enumerate().map(|(at, cells)| row(cells, table.best.contains(&at)));
    let rule =
        (0..table.header.len()).map(|column| if column < table.text_columns { "---" } else { "---:" }.to_owned());
    let lines = [row(&table.header, false), line(rule.collect())].into_iter().chain(rows);
    lines.collect::<Vec<_>>().join("\n")
}

/// Text that may open a block, where it could also be taken for a list.
fn escaped(text: &str) -> String {
    let mut text = inline(text.trim_start());
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let markers: &[char] = if digits == 0 { &['-', '+'] } else { &['.', ')'] };
    if text[digits..].starts_with(markers) {
        text.insert(digits, '\\');
    }
    text
}

fn inline(text: &str) -> String {
    let mut out = String::new();
    for (at, character) in text.char_indices() {
        let in_word =
            || text[..at].ends_with(char::is_alphanumeric) && text[at + 1..].starts_with(char::is_alphanumeric);
        match character {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            '_' if in_word() => out.push('_'),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => out.extend(['\\', character]),
            _ if character.is_control() => out.push(' '),
            _ => out.push(character),
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_is_escaped_and_plain_names_are_left_alone() {
        assert_eq!(inline("<b>a|b</b> _x_ [l](u) empty_room"), r"&lt;b&gt;a\|b&lt;/b&gt; \_x\_ \[l\](u) empty_room");
        assert_eq!(["1. x", "- x", "1,000 games"].map(escaped), [r"1\. x", r"\- x", "1,000 games"]);
    }
}
