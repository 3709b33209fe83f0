//! Cytoscape's simple interaction format: a source, a kind of interaction, and one or more targets.

use std::collections::HashSet;

use crate::error::Result;
use crate::read::ReadOptions;
use crate::read::records::{Parsed, Records};
use crate::read::source::Source;
use crate::read::table::{Delimiter, Dialect, Row, Rows, number_with_either_mark};

/// The kinds that Cytoscape's manual lists, and the one that it writes by default.
const USUAL_KINDS: [&str; 9] = ["pp", "pd", "pr", "rc", "cr", "gl", "pm", "mp", "interacts with"];

pub(super) fn recognises(
    source: &Source,
    options: &ReadOptions,
    _: &Dialect,
    sample: &[Row],
) -> Result<bool> {
    let links = || sample.iter().filter(|row| row.fields.len() > 1);
    let is_word = |field: &str| number_with_either_mark(field).is_none();
    if options.columns.is_some() || options.table.header == Some(true) {
        return Ok(false);
    } else if source.is_named(&["sif"]) {
        return Ok(links().next().is_none_or(|row| !super::edge_list::names_ends(row, &[])));
    } else if !links().all(|row| row.fields.len() > 2 && is_word(row.get(1))) {
        return Ok(false);
    }
    let [sources, kinds]: [HashSet<&str>; 2] =
        [0, 1].map(|column| links().map(|row| row.get(column)).collect());
    let targets: HashSet<&str> =
        links().flat_map(|row| &row.fields[2..]).map(|field| &**field).collect();
    // Numbers in the third column are more likely weights, unless the second is unmistakable.
    let is_likely = targets.iter().all(|target| is_word(target))
        && 2 * kinds.len() <= links().count()
        && !sources.is_disjoint(&targets)
        && links().take(1).all(super::edge_list::names_no_role);
    Ok(!kinds.is_empty()
        && kinds.is_disjoint(&sources)
        && kinds.is_disjoint(&targets)
        && (is_likely || kinds.iter().all(|kind| USUAL_KINDS.contains(kind))))
}

pub(super) fn parse(source: &Source, options: &ReadOptions) -> Result<Parsed> {
    let mut dialect = Dialect::sniff(source, &options.table);
    // By the format's rule, a tab anywhere makes spaces part of the names.
    if options.table.delimiter.is_none() && source.sheet.is_none() && source.text().contains('\t') {
        dialect.delimiter = Delimiter::Byte(b'\t');
    }
    let (mut rows, mut row, mut records) =
        (Rows::all(source, &dialect), Row::default(), Records::default());
    while rows.read(&mut row)? {
        let is_whole = match &row.fields[..] {
            [lone] => {
                dialect.delimiter == Delimiter::Whitespace
                    || !lone.split(' ').skip(1).any(|word| USUAL_KINDS.contains(&word))
            }
            [name, _, _, ..] => !name.is_empty(),
            _ => false,
        };
        if !is_whole {
            let help = "a line of SIF is a lone node, or a source, an interaction and its targets; if any line has tabs between them, all must";
            return Err(source.error_at(
                row.start,
                "the interaction lacks its source or its target",
                help,
            ));
        }
        records.push_node(row.get(0));
        for target in row.fields.iter().skip(2).filter(|target| !target.is_empty()) {
            records.push_named(row.get(0), target, None, row.start);
        }
    }
    let mut notes = vec![
        format!("{} between fields", dialect.delimiter),
        "not used: the kinds of interaction".to_owned(),
    ];
    notes.extend(rows.comment_note());
    Ok(Parsed { pieces: vec![records], notes, ..Parsed::default() })
}
