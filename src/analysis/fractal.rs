//! The fuzzy fractal dimension: box covering in which a node belongs to a box by degrees.
//!
//! Section 4.2.2 of the survey of uncertainty methods. Distances are hops, ignoring direction.

use rayon::prelude::*;
use serde::Serialize;

use crate::Run;
use crate::network::Graph;

/// Nodes and arcs that the searches may visit. Beyond that, sources are sampled.
const BUDGET: usize = 500_000_000;
const FEWEST_SOURCES: usize = 16;
const MOST_RADII: usize = 64;

/// How the number of boxes falls as their radius grows.
#[derive(Clone, Debug, Serialize)]
pub struct Fractal {
    /// Minus the slope of ln boxes on ln radius; `None` if no two nodes are two hops apart.
    pub dimension: Option<f64>,
    /// Each radius, from 1 to the diameter, with its number of boxes.
    pub boxes: Vec<(usize, f64)>,
    /// Whether distances were measured from a sample of the nodes.
    pub estimated: bool,
}

impl Fractal {
    /// Measures `graph`.
    pub fn new(graph: &Graph) -> Self {
        let nodes = graph.node_count();
        let wanted =
            (BUDGET / (nodes + 2 * graph.edge_count()).max(1)).max(FEWEST_SOURCES).min(nodes);
        let sources = rand::seq::index::sample(&mut Run::default().rng(), nodes, wanted).into_vec();
        let add = |mut all: Vec<usize>, more: Vec<usize>| {
            all.resize(all.len().max(more.len()), 0);
            all.iter_mut().zip(more).for_each(|(sum, count)| *sum += count);
            all
        };
        let pairs = sources
            .par_iter()
            .map(|&source| nodes_by_hops(graph, source as u32))
            .reduce(Vec::new, add);
        let boxes_at = |radius: usize| {
            let belonging = (1..=radius).map(|hops| {
                pairs[hops - 1] as f64 * libm::exp(-(hops as f64 / radius as f64).powi(2))
            });
            (radius, (wanted * (nodes - 1)) as f64 / belonging.sum::<f64>())
        };
        let boxes: Vec<_> = (1..=pairs.len())
            .step_by(pairs.len().div_ceil(MOST_RADII).max(1))
            .map(boxes_at)
            .collect();
        let logs: Vec<[f64; 2]> =
            boxes.iter().map(|&(radius, boxes)| [radius as f64, boxes].map(libm::log)).collect();
        let mean = |of: &dyn Fn([f64; 2]) -> f64| {
            logs.iter().map(|&pair| of(pair)).sum::<f64>() / logs.len() as f64
        };
        let middle = mean(&|[x, _]| x);
        let dimension = (logs.len() > 1)
            .then(|| -mean(&|[x, y]| (x - middle) * y) / mean(&|[x, _]| (x - middle).powi(2)));
        Self { dimension, boxes, estimated: wanted < nodes }
    }
}

/// How many nodes are one hop from `source`, two hops, and so on.
fn nodes_by_hops(graph: &Graph, source: u32) -> Vec<usize> {
    let (mut seen, mut queue, mut counts, mut done) =
        (vec![false; graph.node_count()], vec![source], Vec::new(), 0);
    seen[source as usize] = true;
    loop {
        let end = queue.len();
        for place in done..end {
            let fresh = graph
                .neighbours(queue[place])
                .iter()
                .filter(|&&other| !std::mem::replace(&mut seen[other as usize], true));
            queue.extend(fresh);
        }
        if queue.len() == end {
            return counts;
        }
        counts.push(queue.len() - end);
        done = end;
    }
}
