//! How two partitions of the same nodes cut across each other.

use super::Partition;

/// A community's best match in the other partition.
#[derive(Clone, Copy, Default)]
pub(crate) struct Match {
    /// The community that holds most of its nodes.
    pub plurality: u32,
    shared: u32,
    /// Its greatest Jaccard index with any.
    pub jaccard: f32,
}

/// The comparison of an old partition with a new one, in O(n).
pub(crate) struct Crossing<'a> {
    partitions: [&'a Partition; 2],
    /// For each community of the old partition, and of the new.
    pub matches: [Vec<Match>; 2],
    /// The mean over nodes of the Jaccard index of their two communities. Nodes in communities
    /// of under three count 0, since dust is reproducible even in noise.
    pub agreement: f64,
}

impl<'a> Crossing<'a> {
    pub fn new(old: &'a Partition, new: &'a Partition) -> Self {
        let (members, new_sizes) = (old.members(), new.sizes());
        let mut matches = [old, new].map(|side| vec![Match::default(); side.count()]);
        let (mut shared, mut met, mut sum) = (vec![0_u32; new.count()], Vec::new(), 0.0);
        for (nodes, ours) in members.iter().zip(0..) {
            for theirs in nodes.iter().map(|&node| new.of(node)) {
                if shared[theirs as usize] == 0 {
                    met.push(theirs);
                }
                shared[theirs as usize] += 1;
            }
            for theirs in met.drain(..) {
                let shared = std::mem::take(&mut shared[theirs as usize]);
                let sizes = [nodes.len() as u32, new_sizes[theirs as usize]];
                let jaccard = shared as f32 / (sizes[0] - shared + sizes[1]) as f32;
                let sides = sizes.iter().filter(|&&size| size >= 3).count() as f32;
                sum += f64::from(shared as f32 * jaccard * sides / 2.0);
                for (side, own, other) in [(0, ours, theirs), (1, theirs, ours)] {
                    let best = &mut matches[side][own as usize];
                    best.jaccard = best.jaccard.max(jaccard);
                    if shared > best.shared {
                        (best.plurality, best.shared) = (other, shared);
                    }
                }
            }
        }
        Self { partitions: [old, new], matches, agreement: sum / old.labels().len().max(1) as f64 }
    }

    /// The old community that `node` is with now. That is its own if it stays: if its new
    /// community holds most of its old one, or its old one most of its new one.
    #[inline]
    pub fn destination(&self, node: u32) -> u32 {
        let [old, new] = self.partitions.map(|side| side.of(node));
        if self.matches[0][old as usize].plurality == new {
            old
        } else {
            self.matches[1][new as usize].plurality
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{any_partition, assert_close};

    #[test]
    fn a_crossing_matches_counting_the_nodes() {
        for seed in 0..10 {
            let (old, new) = (any_partition(seed, 50, 12), any_partition(seed + 99, 50, 7));
            let crossing = Crossing::new(&old, &new);
            let count = |test: &dyn Fn(u32, u32) -> bool| {
                (0..50).filter(|&node| test(old.of(node), new.of(node))).count() as f64
            };
            let shared = |a, b| count(&|x, y| x == a && y == b);
            let jaccard = |a, b| shared(a, b) / count(&|x, y| x == a || y == b);
            for (found, a) in crossing.matches[0].iter().zip(0..) {
                let best =
                    |of: &dyn Fn(u32, u32) -> f64| (0..7).map(|b| of(a, b)).fold(0.0, f64::max);
                assert_close(found.jaccard.into(), best(&jaccard), 1e-6);
                assert_eq!(shared(a, found.plurality), best(&shared));
            }
            let term = |node| {
                let (a, b) = (old.of(node), new.of(node));
                let sizes = [count(&|x, _| x == a), count(&|_, y| y == b)];
                sizes.iter().filter(|&&size| size >= 3.0).count() as f64 * jaccard(a, b) / 100.0
            };
            assert_close(crossing.agreement, (0..50).map(term).sum(), 1e-6);
        }
    }

    #[test]
    fn a_node_stays_through_a_split_or_a_merge_but_not_a_move() {
        let old = Partition::new(vec![0, 0, 0, 0, 1, 1, 1, 1]);
        let destinations = |new: [u32; 8]| {
            let new = Partition::new(new.to_vec());
            (0..8).map(|node| Crossing::new(&old, &new).destination(node)).collect::<Vec<_>>()
        };
        assert_eq!(destinations([0, 0, 1, 1, 2, 2, 2, 2]), old.labels());
        assert_eq!(destinations([0; 8]), old.labels());
        assert_eq!(destinations([0, 0, 0, 1, 1, 1, 1, 1]), [0, 0, 0, 1, 1, 1, 1, 1]);
    }
}
