//! Tables of text as people save them: their dialect, rows, numbers and column names.

mod dialect;
mod numbers;
mod rows;

pub(super) use dialect::Dialect;
pub use dialect::{Delimiter, TableOptions};
pub use numbers::Decimal;
pub(super) use numbers::{Numbers, number, number_with_either_mark, weight};
pub(super) use rows::{Row, Rows};

/// A column's name in lower case, without spaces, punctuation or a unit in brackets.
pub(super) fn simplified(name: &str) -> String {
    let name = name.split(['(', '[']).next().unwrap_or_default();
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether a column of this name holds the nodes of a table with a row for each.
pub(super) fn is_node_column(name: &str) -> bool {
    ["node", "nodes", "id", "nodeid", "name", "nodename", "vertex", "actor", "user"]
        .contains(&simplified(name).as_str())
}
