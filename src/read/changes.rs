//! Records that add and remove lasting edges, as in KONECT's `dynamic` files.

use std::collections::BTreeSet;

use super::records::Records;
use crate::network::EdgeList;

/// Plays changes in the order of their times, and those of one time in the order of their lines.
pub(super) struct Replay {
    /// The time, the pair and whether it is added; the next change is last.
    pending: Vec<(f64, [u32; 2], bool)>,
    present: BTreeSet<[u32; 2]>,
}

impl Replay {
    pub fn new(pieces: &[Records], directed: bool) -> Self {
        let mut pending = Vec::new();
        for piece in pieces {
            for (record, &[u, v]) in piece.edges.pairs.iter().enumerate() {
                let pair = if directed { [u, v] } else { [u.min(v), u.max(v)] };
                let adds = piece.edges.weight(record).is_none_or(|change| change > 0.0);
                pending.push((piece.times.get(record).copied().unwrap_or(0.0), pair, adds));
            }
        }
        pending.sort_by(|a, b| a.0.total_cmp(&b.0));
        pending.reverse();
        Self { pending, present: BTreeSet::new() }
    }

    /// The edges that are left once the changes at every time that `has_come` are made.
    pub fn edges_after(&mut self, has_come: impl Fn(f64) -> bool) -> EdgeList {
        while let Some((_, pair, adds)) = self.pending.pop_if(|change| has_come(change.0)) {
            _ = if adds { self.present.insert(pair) } else { self.present.remove(&pair) };
        }
        Vec::from_iter(self.present.iter().copied()).into()
    }
}
