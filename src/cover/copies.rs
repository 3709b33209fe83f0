//! Communities that are near copies of each other.

use std::collections::HashSet;

use super::{Cover, Overlaps};

/// Two communities are near copies above this Jaccard index.
const NEAR_COPY: f64 = 0.5;

impl Cover {
    /// Each pair of near copies, both ways round.
    fn near_copies(&self) -> HashSet<[usize; 2]> {
        if self.overlapping_nodes() == 0 {
            return HashSet::new();
        }
        let overlaps = Overlaps::new(self, self).without_own();
        let is_copy = |&(pair, shared): &([usize; 2], u32)| {
            let [a, b] = pair.map(|community| f64::from(overlaps.sizes[0][community]));
            f64::from(shared) > NEAR_COPY * (a + b - f64::from(shared))
        };
        overlaps.pairs().filter(is_copy).map(|(pair, _)| pair).collect()
    }

    pub(crate) fn has_near_copies(&self) -> bool {
        !self.near_copies().is_empty()
    }

    /// The same cover, but no node is in two near copies. The weaker becomes a near miss.
    pub(crate) fn without_near_copies(self) -> Self {
        let copies = self.near_copies();
        if copies.is_empty() {
            return self;
        }
        self.edited(|_, row| {
            for rank in 1..row.len() {
                let own = row[rank].community as usize;
                if row[..rank]
                    .iter()
                    .any(|entry| entry.member && copies.contains(&[entry.community as usize, own]))
                {
                    row[rank].member = false;
                    row[rank].confidence =
                        row[rank].confidence.map(|confidence| confidence.min(0.5));
                }
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_copies_stop_sharing_nodes_and_other_overlap_stays() {
        let cover =
            Cover::from_communities(8, &[vec![0, 1, 2, 3], vec![1, 2, 3, 4], vec![4, 5, 6, 7]]);
        assert!(cover.has_near_copies());
        let members = cover.without_near_copies().communities();
        assert_eq!(Vec::from_iter(members.iter()), [&[0, 1, 2, 3][..], &[4], &[4, 5, 6, 7]]);
    }
}
