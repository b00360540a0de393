//! Colour and progress, where a person is watching.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::time::{Duration, Instant};

use anstream::{AutoStream, ColorChoice};
use anstyle::AnsiColor;
use crowfly_index::Progress;
use crowfly_query::{Page, Style};
use indicatif::{ProgressBar, ProgressStyle};

/// Work that ends sooner shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(200);

/// Prints a page: in colour on a terminal, plain in a pipe or with `NO_COLOR`.
pub(crate) fn print(page: &Page) -> io::Result<()> {
    if AutoStream::choice(&io::stdout()) == ColorChoice::Never {
        return io::stdout().write_all(page.text().as_bytes());
    }
    let mut output = BufWriter::new(anstream::stdout().lock());
    for (style, text) in page.pieces() {
        let colour = colour(style);
        write!(output, "{colour}{text}{colour:#}")?;
    }
    output.flush()
}

/// Prints a line that may hold a file's name.
pub(crate) fn say(line: impl Display) -> io::Result<()> {
    print(&Page::of_line(line))
}

pub(crate) fn print_json(value: &serde_json::Value) -> io::Result<()> {
    print(&Page::of_json(value))
}

fn colour(style: Style) -> anstyle::Style {
    match style {
        Style::Plain => anstyle::Style::new(),
        Style::Heading => anstyle::Style::new().bold(),
        Style::Path => AnsiColor::Magenta.on_default(),
        Style::Number => AnsiColor::Green.on_default(),
        Style::Name => AnsiColor::Cyan.on_default(),
        Style::Note => anstyle::Style::new().dimmed(),
    }
}

/// A listener that draws a bar on standard error, if that is a terminal, and clears it at the end.
pub(crate) fn progress_bar() -> impl FnMut(Progress) + Send {
    let started = Instant::now();
    let mut bar: Option<ProgressBar> = None;
    move |Progress { done, total, .. }| {
        if done == total {
            bar.take().inspect(|bar| bar.finish_and_clear());
        } else if started.elapsed() > BAR_DELAY {
            let style = || ProgressStyle::with_template("Indexing {wide_bar} {pos}/{len}");
            let new = || ProgressBar::new(total as u64).with_style(style().expect("the template is valid"));
            bar.get_or_insert_with(new).set_position(done as u64);
        }
    }
}
