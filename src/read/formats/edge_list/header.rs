//! Finding the row, or the comment, that names an edge list's columns.

use super::columns::{Columns, Role};
use crate::read::ReadOptions;
use crate::read::source::Source;
use crate::read::table::{Delimiter, Dialect, Row, number_with_either_mark, simplified};

/// A header is looked for among this many rows.
const HEADER_ROWS: usize = 30;
/// Words that name a column of nodes, and hardly ever a node.
const NODE_WORDS: [&str; 20] = [
    "node",
    "vertex",
    "id",
    "name",
    "user",
    "person",
    "friend",
    "actor",
    "author",
    "character",
    "follower",
    "followee",
    "gene",
    "protein",
    "parent",
    "child",
    "start",
    "end",
    "head",
    "tail",
];

pub(super) fn is_number(field: &str) -> bool {
    number_with_either_mark(field).is_some()
}

pub(super) fn find_header(sample: &[Row], options: &ReadOptions) -> Option<usize> {
    let (first, second) = options
        .columns
        .as_ref()
        .and_then(|given| given.of(Role::Source).zip(given.of(Role::Target)))
        .unwrap_or((0, 1));
    // A column's name is no node's name, though the whole header may come again in joined files.
    let recurs = |place: usize, name: &str| {
        let others = sample.iter().filter(|row| row.fields != sample[place].fields);
        others.skip(place).any(|row| row.fields.iter().any(|field| field == name))
    };
    let by_name = (0..sample.len().min(HEADER_ROWS)).find(|&place| {
        let (row, columns) = (&sample[place], Columns::named(&sample[place].fields));
        let ends = columns
            .of(Role::Source)
            .zip(columns.of(Role::Target))
            .or_else(|| names_two_nodes(row, &sample[place + 1..]))
            // A header that lacks an end is still a header, and the lack an error.
            .or_else(|| {
                (row.fields.len() > 1
                    && (0..row.fields.len())
                        .all(|column| columns.is_used(column) && row.get(column).len() > 1))
                .then_some((0, 1))
            });
        ends.is_some_and(|(a, b)| !recurs(place, row.get(a)) && !recurs(place, row.get(b)))
    });
    let has_weight = |row: &Row| {
        options
            .weight
            .as_ref()
            .is_some_and(|weight| row.fields.iter().any(|name| name.eq_ignore_ascii_case(weight)))
    };
    let by_name =
        by_name.or_else(|| sample.iter().take(HEADER_ROWS).position(has_weight)).or_else(|| {
            // No edge starts with an empty field, but a header over row numbers does.
            let (first, below) = sample.split_first()?;
            let has_index = first.get(0).is_empty()
                && first.fields.len() > 2
                && below.iter().all(|row| !row.get(0).is_empty());
            (has_index || only_counts_columns(first, below)).then_some(0)
        });
    by_name.or_else(|| {
        // Otherwise a header is words above a column of numbers.
        let above_numbers = |columns: &[usize]| {
            let numeric = |row: &Row| {
                columns
                    .iter()
                    .all(|&column| row.get(column).is_empty() || is_number(row.get(column)))
            };
            let place = sample.iter().rposition(|row| !numeric(row))?;
            let words = |row: &Row| !is_number(row.get(first)) && !is_number(row.get(second));
            let has_numbers = sample[place + 1..].iter().any(|row| !row.get(columns[0]).is_empty());
            let is_header = place < HEADER_ROWS
                && has_numbers
                && sample[..=place].iter().all(words)
                && sample[place].fields.len() > 1;
            (is_header
                && !recurs(place, sample[place].get(first))
                && !recurs(place, sample[place].get(second)))
            .then_some(place)
        };
        let names_a_role = |&place: &usize| place == 0 && !super::names_no_role(&sample[0]);
        above_numbers(&[first, second]).or_else(|| above_numbers(&[2]).filter(names_a_role))
    })
}

/// The columns of a header like `node_1,node_2` or `user,friend`.
pub(super) fn names_two_nodes(row: &Row, below: &[Row]) -> Option<(usize, usize)> {
    let stem = |column: usize| {
        let name = simplified(row.get(column));
        let stems = [
            name.as_str(),
            name.trim_end_matches(['1', '2', 'a', 'b']),
            name.trim_end_matches("id"),
        ];
        stems.into_iter().find_map(|stem| NODE_WORDS.into_iter().find(|&word| word == stem))
    };
    let first = usize::from(row.get(0).is_empty());
    let stems = [stem(first)?, stem(first + 1)?];
    let is_alike = |field: &str| stems.iter().any(|stem| simplified(field).starts_with(stem));
    let others = below.iter().filter(|other| other.fields != row.fields);
    (!below.is_empty() && !others.take(20).any(|other| is_alike(other.get(first))))
        .then_some((first, first + 1))
}

/// Whether a row has the names that R, pandas or Excel give to columns that have none: `V1,V2`, `0,1`, `Column1,Column2`.
pub(super) fn only_counts_columns(row: &Row, below: &[Row]) -> bool {
    let index = usize::from(row.get(0).is_empty());
    let names = &row.fields[index..];
    let counts = |stem: &str, first: usize| {
        let is_alike = |field: &str| field.strip_prefix(stem).is_some_and(is_number);
        names.iter().zip(first..).all(|(name, number)| {
            name.strip_prefix(stem).is_some_and(|rest| rest.parse() == Ok(number))
        }) && (index == 1 || !below.iter().any(|row| is_alike(row.get(0)) || is_alike(row.get(1))))
    };
    names.len() > 1
        && below.len() > 1
        && (["V", "X", "Var", "Column"].iter().any(|stem| counts(stem, 1))
            || (counts("", 0) && (index == 1 || below.iter().all(|row| row.fields.len() > 1))))
}

/// The names in a comment such as `# source target time` just above the first row.
pub(super) fn commented_header(
    source: &Source,
    dialect: &Dialect,
    body: &[Row],
    options: &ReadOptions,
) -> Option<Vec<String>> {
    let width = body.iter().map(|row| row.fields.len()).max()?;
    let (_, line) = source
        .lines(dialect.start..body[0].start)
        .filter(|(_, line)| !line.trim().is_empty())
        .last()?;
    let split = |marks: &[char]| {
        let names = line.trim_start().trim_start_matches(['#', '%']).split(marks);
        let fields = names
            .map(|name| name.trim().trim_matches('"').into())
            .filter(|name: &std::borrow::Cow<str>| !name.is_empty());
        Row { fields: fields.collect(), ..Row::default() }
    };
    // Prose is not set out with the table's own delimiter.
    let set_out = match dialect.delimiter {
        Delimiter::Byte(mark) => {
            Some(split(&[mark.into()])).filter(|row| row.fields.len() >= width)
        }
        Delimiter::Whitespace => None,
    };
    let header = set_out.clone().unwrap_or_else(|| split(&[' ', '\t', ',', ';']));
    let columns = Columns::named(&header.fields);
    let fits =
        width > 2 && header.fields.len() == set_out.as_ref().map_or(width, |row| row.fields.len());
    let is_header = if width > 3 {
        super::names_ends(&header, body)
            || (set_out.is_some() && !header.fields.iter().any(|name| is_number(name)))
    } else {
        // A third column of an unknown name stays the weight that it would be without the comment.
        let is_known = (0..width).all(|column| columns.is_used(column)) || options.weight.is_some();
        super::names_ends(&header, body)
            && (is_known || (columns.is_used(2) && !columns.has_ends()))
    };
    (fits && is_header).then(|| header.fields.iter().map(|name| name.to_string()).collect())
}
