//! `tables.tex`, which compiles by itself and can also be `\input` into a paper.

use super::tidy::slug;
use super::{Document, Table};

/// What a page holds.
const ROWS_PER_FLOAT: usize = 40;
const LONGEST_LINE: usize = 70;

const OPENING: &str = r"% Compile this file by itself, or \input it into a document that loads booktabs.
% With graphicx loaded too, a wide table shrinks to fit the line.
\def\labend{}
\expandafter\ifx\csname @nodocument\endcsname\relax\else
  \documentclass{article}
  \usepackage[margin=2cm]{geometry}
  \usepackage{booktabs,graphicx}
  \def\labend{\end{document}}
  \begin{document}
\fi
\ifdefined\resizebox
  \long\def\labfit#1{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}
\else
  \long\def\labfit#1{#1}
\fi
";

/// The letters beyond ASCII that LaTeX can set in its default font encoding.
const ACCENTED: &str = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿĆćČčĚěĞğŁłŃńŇňŐőŒœŘřŚśŞşŠšŮůŰűŹźŻżŽž";
/// From α on.
const GREEK: &str = r"\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi o \pi \rho \varsigma \sigma \tau \upsilon \varphi \chi \psi \omega";

pub fn text(document: &Document, tables: &[Table]) -> String {
    let floats = tables.iter().flat_map(|table| {
        table.rows.chunks(ROWS_PER_FLOAT).enumerate().map(move |(part, rows)| float(document, table, part, rows))
    });
    format!("{OPENING}{}\n\\labend\n", floats.collect::<String>())
}

fn float(document: &Document, table: &Table, part: usize, rows: &[Vec<String>]) -> String {
    let align = |column: usize| match column < table.text_columns {
        // Shrinking a table to fit its sentences on one line would leave it unreadable.
        true if table.rows.iter().any(|row| row[column].chars().count() > LONGEST_LINE) => r"p{0.45\linewidth}",
        true => "l",
        false => "r",
    };
    let alignment: String = (0..table.header.len()).map(align).collect();
    let line = |cells: &[String], figures_from: usize, is_best: bool| {
        let cell = |(column, cell): (usize, &String)| {
            let text = if column < figures_from { escaped(cell) } else { escaped(cell).replace("{-}", "$-$") };
            if is_best { format!("\\textbf{{{text}}}") } else { text }
        };
        cells.iter().enumerate().map(cell).collect::<Vec<_>>().join(" & ") + " \\\\\n"
    };
    let header = line(&table.header, usize::MAX, false);
    let numbered = (part * ROWS_PER_FLOAT..).zip(rows);
    let body: String = numbered.map(|(at, row)| line(row, table.text_columns, table.best.contains(&at))).collect();
    let label = format!("tab:{}:{}", slug(&document.name), table.name);
    let label = if part > 0 { format!("{label}:{}", part + 1) } else { label };
    let status = document.status.as_deref().unwrap_or_default();
    let continued = if part > 0 { ", continued" } else { "" };
    let caption = escaped(format!("{}{continued}. {} {status}", table.title, table.caption()).trim_end());
    // LaTeX holds back only so many floats.
    let flush = if rows.len() == ROWS_PER_FLOAT { "\\clearpage\n" } else { "" };
    format!(
        "\n\\begin{{table}}[htbp]\n\\centering\\small\n\\caption{{{caption}}}\n\\label{{{label}}}\n\\smallskip\n\
         \\labfit{{\\begin{{tabular}}{{{alignment}}}\n\\toprule\n{header}\\midrule\n{body}\\bottomrule\n\
         \\end{{tabular}}}}\n\\end{{table}}\n{flush}"
    )
}

fn escaped(text: &str) -> String {
    let escape = |character: char| match character {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
        // In braces they are neither options of the line break before them, nor parts of ligatures.
        '[' | ']' | '*' | '-' | '`' | '\'' => format!("{{{character}}}"),
        '\\' => r"\textbackslash{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        '|' => r"\textbar{}".into(),
        '"' => r"\texttt{\char34}".into(),
        '†' => r"$\dagger$".into(),
        '∞' => r"$\infty$".into(),
        '×' => r"$\times$".into(),
        '…' => r"\ldots{}".into(),
        'α'..='ω' => format!("${}$", GREEK.split(' ').nth(character as usize - 'α' as usize).unwrap_or("?")),
        ' '..='}' => character.into(),
        _ if ACCENTED.contains(character) => character.into(),
        _ => format!("{{[}}U+{:04X}{{]}}", u32::from(character)),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_become_text_and_letters_without_a_glyph_their_code() {
        assert_eq!(escaped(r"a_b&c% \x Zoë ω中"), r"a\_b\&c\% \textbackslash{}x Zoë $\omega${[}U+4E2D{]}");
    }
}
