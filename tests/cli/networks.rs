//! Seeded networks whose right answer is known.

use std::collections::BTreeSet;

use rand::RngExt;
use serde_json::Value;

use crate::support::*;

/// Weighted edges, and each node's group; nodes past the end of `groups` have none.
#[derive(Clone)]
pub struct Known {
    pub edges: Vec<(u32, u32, f64)>,
    pub groups: Vec<u32>,
}

impl Known {
    pub fn of_pairs(
        pairs: impl IntoIterator<Item = (u32, u32)>,
        groups: impl IntoIterator<Item = u32>,
    ) -> Self {
        let pairs: BTreeSet<_> =
            pairs.into_iter().filter(|(u, v)| u != v).map(|(u, v)| (u.min(v), u.max(v))).collect();
        Self {
            edges: pairs.into_iter().map(|(u, v)| (u, v, 1.0)).collect(),
            groups: groups.into_iter().collect(),
        }
    }

    /// `count` blocks of `size`, with a share `mixing` of the edges between them.
    pub fn blocks(seed: u64, count: u32, size: u32, degree: u32, mixing: f64) -> Self {
        let (mut rng, nodes) = (rng(seed), count * size);
        let edge = |_| {
            let node = rng.random_range(0..nodes);
            let shift = if rng.random_bool(mixing) { rng.random_range(1..count) } else { 0 };
            (node, (node / size + shift) % count * size + rng.random_range(0..size))
        };
        Self::of_pairs(
            Vec::from_iter((0..nodes * degree / 2).map(edge)),
            (0..nodes).map(|node| node / size),
        )
    }

    /// Each pair of nodes joined with its own `chance`, and groups of `size`.
    pub fn by_chance(seed: u64, nodes: u32, size: u32, chance: impl Fn(u32, u32) -> f64) -> Self {
        let mut rng = rng(seed);
        let pairs = all_pairs(0, nodes).filter(|&(u, v)| rng.random_bool(chance(u, v)));
        Self::of_pairs(Vec::from_iter(pairs), (0..nodes).map(|node| node / size))
    }

    /// Cliques of these sizes, each joined to the next by an edge.
    pub fn ring(sizes: &[u32]) -> Self {
        let firsts = Vec::from_iter(
            sizes.iter().scan(0, |next, size| Some(std::mem::replace(next, *next + size))),
        );
        let cliques =
            firsts.iter().zip(sizes).flat_map(|(&first, &size)| all_pairs(first, first + size));
        let links = firsts
            .iter()
            .zip(firsts.iter().cycle().skip(1))
            .map(|(&first, &next)| (first + 1, next));
        let groups = sizes
            .iter()
            .zip(0..)
            .flat_map(|(&size, group)| std::iter::repeat_n(group, size as usize));
        Self::of_pairs(cliques.chain(links), groups)
    }

    /// Correlations of about 0.7 within `count` blocks, and 0.5 between them.
    pub fn correlations(seed: u64, items: u32, count: u32) -> Self {
        let known = Self::of_pairs(all_pairs(0, items), (0..items).map(|item| item % count));
        let mut rng = rng(seed);
        known.weighted(
            |u, v| if u % count == v % count { 0.7 } else { 0.5 } + rng.random_range(-0.05..0.05),
        )
    }

    pub fn weighted(mut self, mut weight: impl FnMut(u32, u32) -> f64) -> Self {
        self.edges.iter_mut().for_each(|edge| edge.2 = weight(edge.0, edge.1));
        self
    }

    pub fn text(&self) -> String {
        self.edges.iter().map(|(u, v, weight)| format!("{u} {v} {weight}\n")).collect()
    }

    /// A folder with the edges in `g`, and the groups in `truth`.
    pub fn scratch(&self) -> Scratch {
        let (scratch, truth) = (Scratch::empty(), self.groups.iter().zip(0..));
        scratch.write("g", format!("source target weight\n{}", self.text()));
        scratch.write(
            "truth",
            String::from_iter(truth.map(|(group, node): (_, u32)| format!("{node} g{group}\n"))),
        );
        scratch
    }

    /// The result with `flags`, scored against the groups.
    pub fn detect(&self, flags: &str) -> Value {
        self.scratch().json(&format!("detect g --truth truth {flags}"))
    }

    /// The same degrees and weights, and no structure.
    pub fn rewired(mut self, seed: u64) -> Self {
        let (mut rng, key) = (rng(seed), |u: u32, v: u32| (u.min(v), u.max(v)));
        let mut present: BTreeSet<_> = self.edges.iter().map(|edge| (edge.0, edge.1)).collect();
        for _ in 0..10 * self.edges.len() {
            let [first, second] = [(); 2].map(|()| rng.random_range(0..self.edges.len()));
            let ((a, b, one), (c, d, other)) = (self.edges[first], self.edges[second]);
            let (c, d) = if rng.random() { (d, c) } else { (c, d) };
            if a != d && c != b && !present.contains(&key(a, d)) && present.insert(key(c, b)) {
                present.insert(key(a, d));
                [key(a, b), key(c, d)].iter().for_each(|old| _ = present.remove(old));
                (self.edges[first], self.edges[second]) = ((a, d, one), (c, b, other));
            }
        }
        self
    }
}

fn all_pairs(first: u32, end: u32) -> impl Iterator<Item = (u32, u32)> {
    (first..end).flat_map(move |u| (first..u).map(move |v| (v, u)))
}

/// The mean number of communities that a node is in.
pub fn memberships_per_node(result: &Value) -> f64 {
    rows(result).len() as f64 / number(&result["input"]["nodes"])
}

pub fn communities(result: &Value) -> &[Value] {
    result["communities"].as_array().unwrap()
}

pub fn significant(result: &Value) -> usize {
    communities(result).iter().filter(|community| community["significant"] == true).count()
}
