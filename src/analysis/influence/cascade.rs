//! Reverse-reachable sets: for a random node, all that would have activated it in one cascade.

use rand::RngExt;
use rayon::prelude::*;

use crate::Run;
use crate::network::Graph;

const SETS_PER_TASK: usize = 512;

/// The edges into each node with their chances, and how much each node matters.
pub(super) struct Cascade {
    ends: Vec<usize>,
    /// Each source with its chance over the greatest chance into its target.
    sources: Vec<(u32, f32)>,
    /// By node, 1 / ln(1 − that greatest chance), which turns a uniform draw into a number of edges to skip.
    skips: Vec<f64>,
    /// The running sum of the nodes' worth; empty if each is worth 1.
    running: Vec<f64>,
}

impl Cascade {
    pub fn new(graph: &Graph, probability: Option<f64>, preference: Option<&[f64]>) -> Self {
        let (mut ends, mut sources, mut skips, unit) =
            (vec![0], Vec::new(), Vec::new(), graph.weight_unit());
        for node in 0..graph.node_count() as u32 {
            let incoming = || {
                graph
                    .incoming(node)
                    .filter(|arc| arc.1 > 0.0)
                    .map(|(source, weight)| (source, (weight / unit).max(1e-300)))
            };
            let (total, heaviest) = incoming()
                .fold((0.0, 0.0), |(total, heaviest), arc| (total + arc.1, arc.1.max(heaviest)));
            let openness = preference.map_or(1.0, |all| 0.5 + 0.5 * all[node as usize]);
            let greatest =
                if total > 0.0 { openness * probability.unwrap_or(heaviest / total) } else { 0.0 };
            if greatest > 0.0 {
                sources.extend(incoming().map(|(source, weight)| {
                    (source, probability.map_or(weight / heaviest, |_| 1.0) as f32)
                }));
            }
            ends.push(sources.len());
            skips.push(1.0 / libm::log1p(-greatest));
        }
        let running = preference.into_iter().flatten().scan(0.0, |sum, worth| {
            *sum += worth;
            Some(*sum)
        });
        Self { ends, sources, skips, running: running.collect() }
    }

    /// The worth of all nodes together.
    pub fn total(&self) -> f64 {
        self.running.last().copied().unwrap_or(self.skips.len() as f64)
    }

    /// Appends one set to `nodes`. It costs the set's size, not its nodes' degrees, where chances are even.
    fn sample(&self, rng: &mut impl RngExt, seen: &mut [bool], nodes: &mut Vec<u32>) {
        let (first, draw) = (nodes.len(), rng.random::<f64>() * self.total());
        let root = if self.running.is_empty() {
            draw as usize
        } else {
            self.running.partition_point(|&sum| sum <= draw)
        }
        .min(seen.len() - 1);
        nodes.push(root as u32);
        seen[root] = true;
        let mut next = first;
        while let Some(&node) = nodes.get(next) {
            let mut left = &self.sources[self.ends[node as usize]..self.ends[node as usize + 1]];
            while !left.is_empty() {
                let skipped =
                    f64::from(libm::logf(1.0 - rng.random::<f32>())) * self.skips[node as usize];
                let Some([(source, share), rest @ ..]) = left.get(skipped as usize..) else {
                    break;
                };
                if (*share == 1.0 || rng.random::<f32>() < *share)
                    && !std::mem::replace(&mut seen[*source as usize], true)
                {
                    nodes.push(*source);
                }
                left = rest;
            }
            next += 1;
        }
        nodes[first..].iter().for_each(|&node| seen[node as usize] = false);
    }
}

/// A growing collection of sets from one random stream.
pub(super) struct Samples {
    run: Run<'static>,
    /// For each task, its sets' nodes and where each set ends.
    parts: Vec<(Vec<u32>, Vec<usize>)>,
}

impl Samples {
    pub fn new(run: Run) -> Self {
        Self { run: run.silent(), parts: Vec::new() }
    }

    /// `count` must be a multiple of 512.
    pub fn grow_to(&mut self, count: usize, cascade: &Cascade) {
        let task = |seen: &mut Vec<bool>, task: usize| {
            let (mut rng, mut nodes, mut ends) =
                (self.run.fork(task as u64).rng(), Vec::new(), vec![0]);
            for _ in 0..SETS_PER_TASK {
                cascade.sample(&mut rng, seen, &mut nodes);
                ends.push(nodes.len());
            }
            nodes.shrink_to_fit();
            (nodes, ends)
        };
        let more: Vec<_> = (self.parts.len()..count / SETS_PER_TASK)
            .into_par_iter()
            .map_init(|| vec![false; cascade.skips.len()], task)
            .collect();
        self.parts.extend(more);
    }

    pub fn entries(&self) -> usize {
        self.parts.iter().map(|part| part.0.len()).sum()
    }

    pub fn sets(&self) -> impl Iterator<Item = &[u32]> + Clone {
        self.parts
            .iter()
            .flat_map(|(nodes, ends)| ends.windows(2).map(|span| &nodes[span[0]..span[1]]))
    }
}
