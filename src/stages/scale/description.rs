//! The description length of a partition: the nats needed to write down the graph given it.
//!
//! The model is a degree-corrected planted partition, after Zhang and Peixoto (2020),
//! doi:10.1103/PhysRevResearch.2.043271.

use rayon::prelude::*;

use crate::cover::Partition;
use crate::network::Adjacency;

/// What the description length needs to know of one community.
#[derive(Clone, Copy, Default)]
struct Block {
    nodes: f64,
    volume: f64,
    inside: f64,
}

/// Prices the partitions of one graph.
pub(crate) struct Describer<'a> {
    graph: &'a Adjacency,
    /// How many edges a unit of weight counts for.
    pub edges_per_weight: f64,
}

impl<'a> Describer<'a> {
    pub fn new(graph: &'a Adjacency) -> Self {
        let moments: Vec<[f64; 2]> = (graph.par_nodes())
            .map(|node| {
                graph
                    .row(node)
                    .iter()
                    .fold([0.0; 2], |[sum, squares], (_, w)| [sum + w, squares + w * w])
            })
            .collect();
        let [sum, squares] =
            [0, 1].map(|power| moments.iter().map(|moment| moment[power]).sum::<f64>());
        if sum <= 0.0 {
            return Self { graph, edges_per_weight: 1.0 };
        }
        // The model takes weights for counts, whose variance equals their mean. Scale them so that
        // it does, over all pairs. That has no unit, and keeps a few heavy edges from passing for proof.
        let linked = moments.iter().filter(|moment| moment[0] > 0.0).count() as f64;
        let spread = squares / sum - sum / (linked * (linked - 1.0));
        Self { graph, edges_per_weight: 1.0 / spread.max(0.05 * squares / sum) }
    }

    /// The length of `partition`, whose contraction is `contracted`. Nodes without edges cost nothing.
    pub fn length(&self, partition: &Partition, contracted: &Adjacency) -> f64 {
        let block = |community| Block {
            nodes: 0.0,
            volume: contracted.strength(community) * self.edges_per_weight,
            inside: contracted.inside(community) * self.edges_per_weight,
        };
        let mut blocks: Vec<Block> = contracted.nodes().map(block).collect();
        for node in self.graph.nodes().filter(|&node| self.graph.strength(node) > 0.0) {
            blocks[partition.of(node) as usize].nodes += 1.0;
        }
        blocks.retain(|block| block.nodes > 0.0);
        length(&blocks)
    }
}

fn ln_factorial(x: f64) -> f64 {
    libm::lgamma(x + 1.0)
}

/// The log of the number of ways to deal `items` into `bins`.
fn ln_deals(bins: f64, items: f64) -> f64 {
    ln_factorial(bins + items - 1.0) - ln_factorial(items) - ln_factorial(bins - 1.0)
}

fn length(blocks: &[Block]) -> f64 {
    use std::f64::consts::LN_2;
    if blocks.is_empty() {
        return 0.0;
    }
    let sum = |term: &dyn Fn(&Block) -> f64| blocks.iter().map(term).sum::<f64>();
    let leaving = |block: &Block| (block.volume - 2.0 * block.inside).max(0.0);
    let (count, nodes) = (blocks.len() as f64, sum(&|block| block.nodes));
    let (inside, between) = (sum(&|block| block.inside), sum(&leaving) / 2.0);

    let each = sum(&|block| {
        let edges = ln_factorial(block.volume)
            - ln_factorial(block.inside)
            - block.inside * LN_2
            - ln_factorial(leaving(block));
        edges + ln_deals(block.nodes, block.volume) - ln_factorial(block.nodes)
    });
    let mut pairings = ln_factorial(2.0 * between) - ln_factorial(between) - between * LN_2;
    if between > 0.0 {
        // Rounding can leave one block with all the stubs, though two blocks hold half each at most.
        pairings += between
            * (1.0 - sum(&|block| (leaving(block) / (2.0 * between)).powi(2))).max(0.5).ln();
    }
    let totals = ln_deals(count, inside) + ln_deals(count, 2.0 * between);
    each + pairings + totals + ln_factorial(nodes) + ln_deals(count, nodes - count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_length_of_two_joined_triangles_matches_the_count_by_hand() {
        let triangle = Block { nodes: 3.0, volume: 7.0, inside: 3.0 };
        // A block: 7! / (3! 2³ 1!) wirings, C(9, 7) degree lists, over 3! orders.
        let block: f64 = 5040.0 / 48.0 * 36.0 / 6.0;
        // One pairing at (1 - 1/2), C(7, 6) and C(3, 2) totals, 6! orders, C(5, 1) sizes.
        let rest = 0.5 * 7.0 * 3.0 * 720.0 * 5.0;
        crate::testing::assert_close(length(&[triangle; 2]), (block * block * rest).ln(), 1e-9);
    }
}
