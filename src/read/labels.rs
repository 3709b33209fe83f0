//! Serial ids give way to labels, if every node has one of its own.

use std::collections::HashMap;

use foldhash::fast::RandomState;

use super::interner::{FIRST_TEXT, Interner};
use super::records::Records;
use crate::network::{ID_ATTRIBUTE, is_whole_number};

/// The attributes that may name the nodes, the likeliest first.
const LABELS: [&str; 6] = ["label", "Label", "LABEL", "name", "Name", "NAME"];

/// Renames the nodes that `declared` lists, there and in `others`, which must have no further nodes.
/// Returns a note.
pub(super) fn name_by_labels(declared: &mut Records, others: &mut [Records]) -> Option<String> {
    let Records { names, nodes, cells, .. } = declared;
    let column = LABELS.into_iter().find(|column| !cells.column(column).is_empty())?;
    if !names.texts().all(|id| is_whole_number(id.strip_prefix('n').unwrap_or(id))) {
        return None;
    }
    let (mut labels, mut tokens) = (Interner::default(), vec![None; nodes.len()]);
    for (row, label) in cells.column(column).iter().filter(|(_, label)| !label.is_empty()) {
        tokens[*row as usize] = Some(labels.token(label));
    }
    let ids: HashMap<u32, u32, RandomState> =
        tokens.iter().zip(nodes.iter()).filter_map(|(label, &id)| Some(((*label)?, id))).collect();
    if ids.len() < nodes.len() {
        return Some(format!("nodes named by id, as not every one has a {column} of its own"));
    }
    cells.remove(column);
    if ids.iter().all(|(label, id)| label == id && *label < FIRST_TEXT) {
        return None;
    }
    let old_names = names.names(nodes);
    old_names.iter().zip(0..).for_each(|(id, row)| cells.set(row, ID_ATTRIBUTE, id));
    if !others.is_empty() {
        let new_names = labels.names(&Vec::from_iter(tokens.into_iter().flatten()));
        let label_of: HashMap<String, String> = old_names.into_iter().zip(new_names).collect();
        for piece in others {
            let mut labels = Interner::default();
            let renamed =
                piece.named_tokens().map(|(id, name)| (id, labels.token(&label_of[&name])));
            let renamed = renamed.collect();
            rename(piece, &renamed, labels);
        }
    }
    rename(declared, &ids.into_iter().map(|(label, id)| (id, label)).collect(), labels);
    Some(format!("nodes named by {column}"))
}

fn rename(piece: &mut Records, renamed: &HashMap<u32, u32, RandomState>, labels: Interner) {
    let tokens = piece.nodes.iter_mut().chain(piece.edges.pairs.as_flattened_mut());
    tokens.for_each(|token| *token = renamed[token]);
    piece.names = labels;
}
