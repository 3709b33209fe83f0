//! Guessing how a table separates its fields.

use std::fmt;
use std::str::FromStr;

use super::numbers::{Decimal, number, number_with_either_mark};
use crate::read::source::Source;

/// Guesses are made from this many lines. Later ones that do not fit are errors.
pub(super) const SAMPLE_LINES: usize = 1000;

/// What separates fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delimiter {
    /// Any run of spaces and tabs.
    Whitespace,
    /// One ASCII character.
    Byte(u8),
}

const NAMES: [(&str, Delimiter); 5] = [
    ("whitespace", Delimiter::Whitespace),
    ("tab", Delimiter::Byte(b'\t')),
    ("semicolon", Delimiter::Byte(b';')),
    ("comma", Delimiter::Byte(b',')),
    ("pipe", Delimiter::Byte(b'|')),
];

impl Delimiter {
    /// The bytes that end a field.
    pub(in crate::read) fn bytes(self) -> [u8; 2] {
        match self {
            Self::Whitespace => [b' ', b'\t'],
            Self::Byte(byte) => [byte; 2],
        }
    }
}

impl FromStr for Delimiter {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.as_bytes() {
            b" " | b"space" => Ok(Self::Whitespace),
            br"\t" => Ok(Self::Byte(b'\t')),
            &[byte] if byte == b'\t' || (byte.is_ascii_punctuation() && byte != b'"') => {
                Ok(Self::Byte(byte))
            }
            _ => {
                (NAMES.iter().find(|entry| entry.0 == text).map(|entry| entry.1)).ok_or_else(|| {
                    "give space, tab, comma, semicolon or one punctuation mark".to_owned()
                })
            }
        }
    }
}

impl fmt::Display for Delimiter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (NAMES.iter().find(|entry| entry.1 == *self), self) {
            (None, Self::Byte(byte)) => write!(f, "'{}'", char::from(*byte)),
            (name, _) => f.write_str(name.map_or("", |entry| entry.0)),
        }
    }
}

/// What the user says of a table; the rest is guessed.
#[derive(Clone, Debug, Default)]
pub struct TableOptions {
    /// What separates fields.
    pub delimiter: Option<Delimiter>,
    /// The characters that start a comment line; empty for none. Unless given, `#` and `%`.
    pub comment: Option<String>,
    /// Whether the first row names the columns.
    pub header: Option<bool>,
    /// The decimal mark.
    pub decimal: Option<Decimal>,
}

#[derive(Clone, Debug)]
pub(in crate::read) struct Dialect {
    pub delimiter: Delimiter,
    pub comment: String,
    /// Where the table starts, after any line that tells a spreadsheet the delimiter.
    pub start: usize,
    /// Whether a third field in braces is a Python dictionary, as networkx writes.
    pub dictionaries: bool,
}

impl Dialect {
    pub fn new(delimiter: Delimiter, comment: &str) -> Self {
        Self { delimiter, comment: comment.to_owned(), start: 0, dictionaries: false }
    }

    pub fn sniff(source: &Source, options: &TableOptions) -> Self {
        let mut dialect =
            Self::new(Delimiter::Whitespace, options.comment.as_deref().unwrap_or("#%"));
        let mut lines = source.all_lines().peekable();
        let told = lines.peek().and_then(|(_, line)| line.strip_prefix("sep=")?.parse().ok());
        if told.is_some() {
            dialect.start = lines.next().map_or(0, |(_, line)| line.len());
        }
        let lines = lines
            .map(|(_, line)| line.trim())
            .filter(|line| !line.is_empty() && !dialect.is_comment(line));
        let mut sample: Vec<String> = lines.take(SAMPLE_LINES).map(without_quoted).collect();
        let dictionary_start =
            |line: &str| line.ends_with('}').then(|| line.find("{'").or(line.find("{}")))?;
        dialect.dictionaries =
            sample.iter().any(|line| dictionary_start(line).is_some_and(|start| start > 0));
        for line in sample.iter_mut().filter(|_| dialect.dictionaries) {
            line.truncate(dictionary_start(line).unwrap_or(line.len()));
        }
        let of_sheet = source.sheet.as_ref().map(|_| Delimiter::Byte(b','));
        dialect.delimiter =
            of_sheet.or(options.delimiter).or(told).unwrap_or_else(|| guess_delimiter(&sample));
        dialect
    }

    /// A fence is what is left of copying a table out of Markdown.
    #[inline]
    pub fn is_comment(&self, line: &str) -> bool {
        line.starts_with(|first| self.comment.contains(first)) || line.starts_with("```")
    }
}

/// The start of `line`, with each quoted stretch replaced by a letter.
fn without_quoted(line: &str) -> String {
    let start = &line[..line.floor_char_boundary(4096)];
    if start.matches('"').count() < 2 {
        start.to_owned()
    } else {
        start.split('"').step_by(2).collect::<Vec<_>>().join("q")
    }
}

fn guess_delimiter(sample: &[String]) -> Delimiter {
    let count = |test: &dyn Fn(&str) -> bool| sample.iter().filter(|line| test(line)).count();
    // Tabs and spaces mix freely between numbers; only between names does a tab mean more.
    if count(&|line| line.split_ascii_whitespace().all(|field| number(field).is_some()))
        == sample.len()
    {
        return Delimiter::Whitespace;
    }
    let splits = |mark: char, line: &str| match mark {
        '\t' => line.contains('\t') && !line.contains(",\t") && !line.contains(";\t"),
        ',' => line.contains(',') && !has_only_decimal_comma(line),
        _ => line.contains(mark),
    };
    let counts = ['\t', ';', ',', '|'].map(|mark| (mark, count(&|line| splits(mark, line))));
    let most = counts.iter().map(|entry| entry.1).max().unwrap_or(0);
    // Names hold commas more often than semicolons or tabs, so the order settles a near tie.
    let (mark, lines) =
        counts.into_iter().find(|entry| 5 * entry.1 >= 3 * most).expect("one has the most");
    let only_spaces = count(&|line| line.trim().contains([' ', '\t']) && !splits(mark, line));
    // Most files with tabs and lines without them are mixed, not lists of lone names with spaces.
    let mixed = mark == '\t'
        && only_spaces > 0
        && count(&|line| {
            line.contains('\t') && line.split('\t').any(|field| field.trim().contains(' '))
        }) == 0;
    let has_title = sample.first().is_some_and(|line| !line.contains('\t')) && only_spaces == 1;
    if lines > only_spaces && (!mixed || has_title) {
        Delimiter::Byte(mark as u8)
    } else {
        Delimiter::Whitespace
    }
}

/// Whether `line` is like `a b 1,5`.
fn has_only_decimal_comma(line: &str) -> bool {
    let fields: Vec<&str> = line.split_ascii_whitespace().collect();
    matches!(fields[..], [a, b, last] if !a.contains(',') && !b.contains(',') && !last.starts_with(',') && number_with_either_mark(last).is_some())
}
