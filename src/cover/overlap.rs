//! How many nodes each community of one cover shares with each of another.

use rayon::prelude::*;

use super::Cover;

/// The sparse contingency table of two covers of the same nodes.
pub(crate) struct Overlaps {
    /// For each community of the first cover, those of the second that it meets and in how many nodes.
    pub shared: Vec<Vec<(u32, u32)>>,
    /// The sizes of the first cover's communities, and of the second's.
    pub sizes: [Vec<u32>; 2],
}

impl Overlaps {
    pub fn new(first: &Cover, second: &Cover) -> Self {
        let (ours, theirs) = rayon::join(|| first.communities(), || second.communities());
        let shared =
            (0..ours.count() as u32).into_par_iter().map_init(Vec::new, |met, community| {
                met.clear();
                for &node in ours.of(community) {
                    met.extend(second.members_of(node).iter().map(|entry| entry.community));
                }
                met.sort_unstable();
                met.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as u32)).collect()
            });
        let shared = shared.collect();
        Self {
            shared,
            sizes: [ours, theirs]
                .map(|groups| groups.iter().map(|nodes| nodes.len() as u32).collect()),
        }
    }

    /// For a cover beside itself, the table without each community's meeting with itself.
    pub fn without_own(mut self) -> Self {
        self.shared.iter_mut().zip(0..).for_each(|(row, own)| row.retain(|met| met.0 != own));
        self
    }

    /// Every pair of communities that meet, with the number of nodes they share.
    pub fn pairs(&self) -> impl Iterator<Item = ([usize; 2], u32)> {
        let rows = self.shared.iter().enumerate();
        rows.flat_map(|(ours, row)| {
            row.iter().map(move |&(theirs, shared)| ([ours, theirs as usize], shared))
        })
    }

    /// For each side and each of its communities, the other side's that is most like it, and how
    /// alike they are by `likeness` of the shared count, its own size and the other's.
    pub fn best_matches(&self, likeness: impl Fn(f64, f64, f64) -> f64) -> [Vec<(u32, f64)>; 2] {
        let mut best = [0, 1].map(|side| vec![(0, 0.0); self.sizes[side].len()]);
        for (pair, shared) in self.pairs() {
            let size = |side: usize| f64::from(self.sizes[side][pair[side]]);
            for side in [0, 1] {
                let alike = likeness(f64::from(shared), size(side), size(1 - side));
                if alike > best[side][pair[side]].1 {
                    best[side][pair[side]] = (pair[1 - side] as u32, alike);
                }
            }
        }
        best
    }
}
