//! Local density peaks: Rodriguez and Laio's (2014) clustering, confined to the edges.

use multiversion::multiversion;
use rayon::prelude::*;

use super::components::Forest;
use super::points::Point;
use crate::cover::Partition;
use crate::network::{Adjacency, prefetch};

/// For each arc, the dot product of its ends' points.
pub(crate) fn edge_products<const WIDTH: usize>(
    graph: &Adjacency,
    points: &[Point<WIDTH>],
) -> Vec<f32> {
    cross_products(graph, points, points)
}

/// For each arc, the dot product of its node's point in `own` and its target's in `points`.
pub(crate) fn cross_products<const WIDTH: usize>(
    graph: &Adjacency,
    own: &[Point<WIDTH>],
    points: &[Point<WIDTH>],
) -> Vec<f32> {
    let mut products = vec![0.0; graph.arc_count()];
    graph.for_each_row_of(&mut products, |node, products| {
        row_products(graph, &own[node as usize], points, node, products)
    });
    products
}

#[multiversion(targets("x86_64+avx2"))]
fn row_products<const WIDTH: usize>(
    graph: &Adjacency,
    own: &Point<WIDTH>,
    points: &[Point<WIDTH>],
    node: u32,
    products: &mut [f32],
) {
    let mut later =
        if node as usize + 1 < points.len() { graph.neighbours(node + 1) } else { &[] }.iter();
    for (product, &other) in products.iter_mut().zip(graph.neighbours(node)) {
        if let Some(&later) = later.next() {
            prefetch(&points[later as usize]);
        }
        *product = own.dot(&points[other as usize]);
    }
    later.take(32).for_each(|&later| prefetch(&points[later as usize]));
}

/// Clusters around the nodes whose points agree most with those of their neighbours, who count by `weights`.
pub(crate) fn density_peaks<const WIDTH: usize>(
    graph: &Adjacency,
    weights: &[f32],
    points: &[Point<WIDTH>],
) -> Partition {
    let cosines = edge_products(graph, points);
    let density = |node| graph.arcs(node).map(|arc| weights[arc] * cosines[arc].max(0.0)).sum();
    local_peaks(graph, &cosines, &graph.par_nodes().map(density).collect::<Vec<f32>>())
}

/// Clusters around the nodes that have no close, denser neighbour, in O(m).
///
/// A node follows its closest denser neighbour if that is its closest neighbour of all, or closer
/// than the median edge. Otherwise it is a peak. `closeness` is by arc and `density` by node.
pub(crate) fn local_peaks(graph: &Adjacency, closeness: &[f32], density: &[f32]) -> Partition {
    let median = median(closeness);
    follow_leaders(graph, closeness, density, |leader, closest| {
        leader >= closest || leader > median
    })
}

/// `follows` is given the closeness of a node's closest denser neighbour, and of its closest.
fn follow_leaders(
    graph: &Adjacency,
    closeness: &[f32],
    density: &[f32],
    follows: impl Fn(f32, f32) -> bool + Sync,
) -> Partition {
    let forest = Forest::new(graph.node_count());
    graph.par_nodes().for_each(|node| {
        let (mut closest, mut leader) = (f32::MIN, (f32::MIN, node));
        for (&other, &close) in graph.neighbours(node).iter().zip(&closeness[graph.arcs(node)]) {
            closest = closest.max(close);
            if close > leader.0 && (density[other as usize], node) > (density[node as usize], other)
            {
                leader = (close, other);
            }
        }
        if follows(leader.0, closest) {
            forest.join(node, leader.1);
        }
    });
    forest.partition()
}

/// [`local_peaks`] with a node's own yardstick: it follows its closest denser neighbour if that
/// has at least `share` of its greatest closeness.
pub(crate) fn relative_peaks(
    graph: &Adjacency,
    closeness: &[f32],
    density: &[f32],
    share: f32,
) -> Partition {
    follow_leaders(graph, closeness, density, |leader, closest| leader >= share * closest)
}

/// The median of an even sample of `values`.
pub(crate) fn median(values: &[f32]) -> f32 {
    let mut sample: Vec<f32> = values.iter().step_by(values.len() / 100_000 + 1).copied().collect();
    let middle = sample.len() / 2;
    if sample.is_empty() { 0.0 } else { *sample.select_nth_unstable_by(middle, f32::total_cmp).1 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::Graph;

    #[test]
    fn a_path_is_cut_at_its_loose_edge() {
        let graph = Adjacency::new(&Graph::from_pairs(5, [[0, 1], [1, 2], [2, 3], [3, 4]]));
        let closeness = [0.9, 0.9, 0.8, 0.8, 0.1, 0.1, 0.7, 0.7];
        // Node 3 has a denser neighbour across the loose edge, and is a peak all the same.
        let found = local_peaks(&graph, &closeness, &[1.0, 5.0, 4.0, 3.0, 2.0]);
        assert_eq!(found.labels(), [0, 0, 0, 1, 1]);
    }
}
