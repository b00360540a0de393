//! Columns of text for a terminal.

/// The lines of a table whose first row is its heading. A column of figures is aligned to the right.
pub(crate) fn lines(rows: &[Vec<String>]) -> Vec<String> {
    let width = |column| cells(rows, column).map(|cell| cell.chars().count()).max().unwrap_or(0);
    let columns: Vec<(usize, bool)> = (0..).map(width).zip(columns_of_figures(rows)).collect();
    let padded = |(cell, &(width, is_right)): (&String, &(usize, bool))| {
        if is_right { format!("{cell:>width$}") } else { format!("{cell:width$}") }
    };
    let line = |row: &Vec<String>| row.iter().zip(&columns).map(padded).collect::<Vec<_>>().join("  ");
    rows.iter().map(|row| line(row).trim_end().to_owned()).collect()
}

/// Whether each column has only figures below its heading. The first is taken as names.
pub(crate) fn columns_of_figures(rows: &[Vec<String>]) -> Vec<bool> {
    let is_figure = |cell: &str| {
        let digits = cell.trim_start_matches(['+', '-', '~']);
        digits.is_empty() || digits.starts_with(|it: char| it.is_ascii_digit())
    };
    let columns = 0..rows.iter().map(Vec::len).max().unwrap_or(0);
    columns.map(|column| column > 0 && cells(rows, column).skip(1).all(is_figure)).collect()
}

fn cells(rows: &[Vec<String>], column: usize) -> impl Iterator<Item = &str> {
    rows.iter().map(move |row| row.get(column).map_or("", String::as_str))
}

/// A row of fixed cells.
pub(crate) fn row(cells: &[&str]) -> Vec<String> {
    cells.iter().map(|&cell| cell.to_owned()).collect()
}

/// `1,234,567`.
pub(crate) fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 run`, `2 runs`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// The text on one line, cut to `most` characters.
pub(crate) fn shortened(text: &str, most: usize) -> String {
    let mut characters = text.split_whitespace().flat_map(|word| " ".chars().chain(word.chars())).skip(1);
    let mut short: String = characters.by_ref().take(most).collect();
    if characters.next().is_some() {
        short.pop();
        short.push('…');
    }
    short
}
