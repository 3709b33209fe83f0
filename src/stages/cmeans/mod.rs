//! Fuzzy c-means (Bezdek 1981), comparing each node only with the centres around it, at O(m) an
//! iteration. `dense` compares all with all.

pub(crate) mod dense;

use multiversion::multiversion;
use rayon::prelude::*;

use super::components::Forest;
use super::contract::contract;
use super::points::Point;
use super::tally::Tally;
use crate::Run;
use crate::cover::{Cover, Membership, Partition};
use crate::network::{Adjacency, prefetch};

/// A node keeps this many memberships.
const KEPT: usize = 3;

/// The settings of one run of fuzzy c-means.
#[derive(Clone, Copy)]
pub(crate) struct CMeans<'a> {
    pub graph: &'a Adjacency,
    /// The exponent q, above 1. Higher gives more even memberships.
    pub fuzzifier: f32,
    pub iterations: usize,
    /// It has converged when no node's greatest share changes by more than this.
    pub tolerance: f32,
    /// Makes it rough-fuzzy c-means, or rough k-means.
    pub rough: Option<Rough>,
}

/// Centres that lean on their lower approximations (Lingras and West 2004).
#[derive(Clone, Copy)]
pub(crate) struct Rough {
    /// A node is in the boundary of each cluster that has this share of its greatest membership, if two have.
    pub boundary: f32,
    /// The lower approximation's part in a centre; the boundary has the rest.
    pub lower_weight: f32,
    /// Whether boundary nodes count by their memberships, or all alike.
    pub graded: bool,
}

impl<'a> CMeans<'a> {
    /// One iteration among the centres around each node.
    pub fn around(graph: &'a Adjacency, fuzzifier: f32) -> Self {
        Self { graph, fuzzifier, iterations: 1, tolerance: 1e-3, rough: None }
    }

    /// Up to `rounds` times, [`fuse`]s the clusters and runs c-means. It stops once fusing no longer halves their number.
    pub fn fused<const WIDTH: usize>(
        &self,
        points: &[Point<WIDTH>],
        mut clusters: Partition,
        least_cosine: f32,
        rounds: usize,
        run: Run,
    ) -> Partition {
        for _ in 0..rounds {
            let fused = fuse(self.graph, points, &clusters, least_cosine);
            let settled = 2 * fused.count() > clusters.count();
            clusters = self.cluster(points, Cover::from_labels(fused.labels()), run).0.partition();
            if settled {
                break;
            }
        }
        clusters
    }

    fn centres<const WIDTH: usize>(
        &self,
        points: &[Point<WIDTH>],
        cover: &Cover,
    ) -> Vec<Point<WIDTH>> {
        let Some(Rough { boundary, lower_weight, graded }) = self.rough else {
            return means(points, cover, |row, entry| power(row[entry].share, self.fuzzifier));
        };
        let is_near = |row: &[Membership], entry: usize| {
            row.get(entry).is_some_and(|other| other.share >= boundary * row[0].share)
        };
        let mut centres =
            means(points, cover, |row, entry| f32::from(entry == 0 && !is_near(row, 1)));
        let boundaries = means(points, cover, |row, entry| match is_near(row, entry.max(1)) {
            true if graded => power(row[entry].share, self.fuzzifier),
            near => f32::from(near),
        });
        for (centre, boundary) in
            centres.iter_mut().zip(boundaries).filter(|pair| pair.1 != Point::ZERO)
        {
            let weight = if *centre == Point::ZERO { 0.0 } else { lower_weight };
            *centre = centre.times(weight);
            centre.add(&boundary, 1.0 - weight);
        }
        centres
    }

    /// Alternates centres and memberships from `start`. Returns the memberships, every candidate
    /// a member, and whether they converged.
    pub fn cluster<const WIDTH: usize>(
        &self,
        points: &[Point<WIDTH>],
        start: Cover,
        run: Run,
    ) -> (Cover, bool) {
        let mut cover = start;
        for iteration in 0..self.iterations {
            run.report("fuzzy c-means", iteration, self.iterations);
            let centres = self.centres(points, &cover);
            let next = among_neighbours(self.graph, &cover, |node, row| {
                row.iter().for_each(|entry| prefetch(&centres[entry.community as usize]));
                self.grade(&points[node as usize], &centres, row);
            });
            let at_rest = |node| {
                let (old, new) = (cover.candidates(node)[0], next.candidates(node)[0]);
                old.community == new.community && (old.share - new.share).abs() <= self.tolerance
            };
            if cover.nodes().all(at_rest) {
                return (next, true);
            }
            cover = next;
        }
        (cover, false)
    }

    /// Gives each of `row`'s clusters a share in proportion to distance^(−2 / (q − 1)).
    fn grade<const WIDTH: usize>(
        &self,
        point: &Point<WIDTH>,
        centres: &[Point<WIDTH>],
        row: &mut Vec<Membership>,
    ) {
        measure(point, centres, row);
        if row.len() > KEPT {
            for kept in 0..KEPT {
                let nearest = (kept..row.len()).min_by_key(|&index| row[index].share.to_bits());
                row.swap(kept, nearest.expect("the row is longer"));
            }
            row.truncate(KEPT);
        }
        let least = row.iter().map(|entry| entry.share).fold(f32::MAX, f32::min);
        for entry in row {
            // A point on a centre belongs to it alone.
            entry.share = if entry.share == least {
                1.0
            } else {
                power(least / entry.share, 1.0 / (self.fuzzifier - 1.0))
            };
        }
    }
}

/// The cover that `grade` makes, given as a node's candidates the strongest clusters of itself and its neighbours.
pub(crate) fn among_neighbours(
    graph: &Adjacency,
    cover: &Cover,
    grade: impl Fn(u32, &mut Vec<Membership>) + Sync + Send,
) -> Cover {
    let labels: Vec<u32> = cover.nodes().filter_map(|node| cover.strongest(node)).collect();
    Cover::build(labels.len(), Tally::default, |tally, node, row| {
        let mut around = tally.open(graph.degree(node) + 1, cover.community_count());
        around.add(labels[node as usize], 0.0);
        graph.neighbours(node).iter().for_each(|&other| around.add(labels[other as usize], 0.0));
        row.extend(around.iter().map(|(centre, _)| Membership::new(centre, 0.0)));
        grade(node, row);
    })
}

#[multiversion(targets("x86_64+avx2"))]
fn measure<const WIDTH: usize>(
    point: &Point<WIDTH>,
    centres: &[Point<WIDTH>],
    row: &mut [Membership],
) {
    for entry in row {
        entry.share = point.squared_distance(&centres[entry.community as usize]);
    }
}

/// Spares the general power for the usual q = 2.
#[inline(always)]
fn power(base: f32, exponent: f32) -> f32 {
    match exponent {
        1.0 => base,
        2.0 => base * base,
        _ => libm::powf(base, exponent),
    }
}

/// Each cluster's mean point, or zero. `weight` is given a node's candidates and the place of one.
pub(crate) fn means<const WIDTH: usize>(
    points: &[Point<WIDTH>],
    cover: &Cover,
    weight: impl Fn(&[Membership], usize) -> f32 + Sync,
) -> Vec<Point<WIDTH>> {
    // Each half of the nodes has its own sums: more parts would cost more memory than they save time.
    let half = points.len() as u32 / 2;
    let part = |nodes| weighted_sums(points, cover, &weight, nodes);
    let ((mut sums, weights), (more_sums, more_weights)) =
        rayon::join(|| part(0..half), || part(half..points.len() as u32));
    sums.par_iter_mut().enumerate().with_min_len(1024).for_each(|(centre, sum)| {
        sum.add(&more_sums[centre], 1.0);
        *sum = sum.times(1.0 / (weights[centre] + more_weights[centre]).max(1e-30));
    });
    sums
}

#[multiversion(targets("x86_64+avx2"))]
fn weighted_sums<const WIDTH: usize>(
    points: &[Point<WIDTH>],
    cover: &Cover,
    weight: &impl Fn(&[Membership], usize) -> f32,
    nodes: std::ops::Range<u32>,
) -> (Vec<Point<WIDTH>>, Vec<f32>) {
    let (mut sums, mut weights) =
        (vec![Point::ZERO; cover.community_count()], vec![0.0; cover.community_count()]);
    for node in nodes {
        let row = cover.candidates(node);
        for (place, entry) in row.iter().enumerate() {
            let weight = weight(row, place);
            sums[entry.community as usize].add(&points[node as usize], weight);
            weights[entry.community as usize] += weight;
        }
    }
    (sums, weights)
}

/// Fuses each cluster with the adjacent one whose centre is nearest in angle, if their cosine is
/// above `least_cosine` and they have more links than chance gives.
pub(crate) fn fuse<const WIDTH: usize>(
    graph: &Adjacency,
    points: &[Point<WIDTH>],
    clusters: &Partition,
    least_cosine: f32,
) -> Partition {
    let mut centres = means(points, &Cover::from_labels(clusters.labels()), |_, _| 1.0);
    centres.iter_mut().for_each(|centre| *centre = centre.unit());
    let contracted = contract(graph, clusters);
    let (forest, chance) = (Forest::new(clusters.count()), contracted.chance());
    contracted.par_nodes().for_each(|cluster| {
        let mut nearest = (least_cosine, cluster);
        contracted.row(cluster).for_each(|other, weight| {
            let cosine = centres[cluster as usize].dot(&centres[other as usize]);
            if cosine > nearest.0 && weight > chance.expected(chance.of(cluster), other) {
                nearest = (cosine, other);
            }
        });
        forest.join(cluster, nearest.1);
    });
    clusters.then(&forest.partition())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::Graph;
    use crate::testing::{any_cover, assert_close};

    #[test]
    fn an_iteration_matches_the_textbook_formulas() {
        let points: Vec<Point<16>> = (0..30)
            .map(|u| Point(std::array::from_fn(|axis| ((u * (axis + 2)) % 13) as f32)))
            .collect();
        let start = any_cover(3, 30, 3);
        let complete = Adjacency::new(&Graph::from_pairs(
            30,
            (0..30).flat_map(|u| (0..u).map(move |v| [u, v])),
        ));
        let share = |cover: &Cover, node: usize, cluster| {
            let entry =
                cover.candidates(node as u32).iter().find(|entry| entry.community == cluster);
            entry.map_or(0.0, |entry| f64::from(entry.share))
        };
        for q in [2.0, 1.6] {
            let means = CMeans::around(&complete, q as f32);
            let (found, _) = means.cluster(&points, start.clone(), Run::default());
            let centre = |cluster, axis: usize| {
                let weights = || (0..30).map(|node| share(&start, node, cluster).powf(q));
                weights()
                    .zip(&points)
                    .map(|(weight, point)| weight * f64::from(point.0[axis]))
                    .sum::<f64>()
                    / weights().sum::<f64>()
            };
            for (node, point) in points.iter().enumerate() {
                let distance = |cluster| {
                    (0..16)
                        .map(|axis| (f64::from(point.0[axis]) - centre(cluster, axis)).powi(2))
                        .sum::<f64>()
                        .sqrt()
                };
                for cluster in 0..3 {
                    let ratios = (0..3)
                        .map(|other| (distance(cluster) / distance(other)).powf(2.0 / (q - 1.0)));
                    assert_close(share(&found, node, cluster), 1.0 / ratios.sum::<f64>(), 1e-5);
                }
            }
        }
    }
}
