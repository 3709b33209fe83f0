//! The nodes within two hops of one node at a time, with the classical scores of what they share.

use crate::network::Adjacency;
use crate::stages::similarity::light_degree;

/// Of a hub's neighbours, only this many are reached through it.
const THROUGH_HUB: usize = 32;

/// Sums over the neighbours that two nodes share.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shared {
    pub count: f32,
    /// Of 1 / ln degree.
    pub adamic_adar: f32,
    /// Of 1 / degree.
    pub resource: f32,
}

impl Shared {
    /// What one shared neighbour of this degree adds.
    pub fn through(degree: usize) -> Self {
        Self {
            count: 1.0,
            adamic_adar: 1.0 / libm::logf(degree.max(2) as f32),
            resource: 1.0 / degree as f32,
        }
    }

    #[inline(always)]
    pub fn add(&mut self, other: Self) {
        *self = Self {
            count: self.count + other.count,
            adamic_adar: self.adamic_adar + other.adamic_adar,
            resource: self.resource + other.resource,
        };
    }
}

/// A thread's storage for the search. Clones share nothing.
#[derive(Clone)]
pub(crate) struct TwoHops<'a> {
    graph: &'a Adjacency,
    light_degree: usize,
    /// By node, one more than its place in `reached`, or 0.
    places: Vec<u32>,
    reached: Vec<(u32, Shared)>,
}

impl<'a> TwoHops<'a> {
    pub fn new(graph: &'a Adjacency) -> Self {
        Self { graph, light_degree: light_degree(graph), places: Vec::new(), reached: Vec::new() }
    }

    /// The nodes from `first` on, but for `node` itself, that share a neighbour with it.
    pub fn around(&mut self, node: u32, first: u32) -> &mut Vec<(u32, Shared)> {
        let Self { graph, places, reached, .. } = self;
        if places.is_empty() {
            *places = vec![0; graph.node_count()];
        }
        reached.clear();
        graph.neighbours(node).iter().take(64).for_each(|&middle| graph.row(middle).prefetch());
        for &middle in graph.neighbours(node) {
            let row = graph.neighbours(middle);
            let (step, most) = (
                Shared::through(row.len()),
                if row.len() > self.light_degree { THROUGH_HUB } else { usize::MAX },
            );
            for &other in row[row.partition_point(|&other| other < first)..]
                .iter()
                .take(most)
                .filter(|&&other| other != node)
            {
                let place = &mut places[other as usize];
                if *place == 0 {
                    reached.push((other, Shared::default()));
                    *place = reached.len() as u32;
                }
                reached[*place as usize - 1].1.add(step);
            }
        }
        reached.iter().for_each(|&(other, _)| places[other as usize] = 0);
        reached
    }
}
