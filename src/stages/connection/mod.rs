//! The connection degree of set pair analysis: identity a, difference b and opposition c.
//!
//! Section 2.1 of the survey of uncertainty methods. The features of two nodes are their closed
//! neighbourhoods. One kernel gives WCCD on plain and weighted networks, SNCD on signed ones and
//! TANCD where users follow topics; `records` has the form for attributes.

mod records;
mod topics;
mod two_hops;

use rayon::prelude::*;
use serde::Serialize;

pub(crate) use records::Records;
pub(crate) use topics::{Topical, topic_weighted};
pub(crate) use two_hops::{Shared, TwoHops};

use super::similarity::{common_neighbours, for_shared, over_edges};
use crate::network::Adjacency;

/// Paths between two hubs are looked for among this many neighbours of the lesser.
const LONGEST_SEARCH: usize = 2048;

/// How two nodes' features divide, and their weighted sum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Connection {
    /// The features that they share.
    pub same: u32,
    /// Those that are neither shared nor opposed.
    pub different: u32,
    /// Those that set them apart.
    pub opposed: u32,
    /// a + b·i − c, with each feature weighted.
    pub value: f64,
}

impl Connection {
    /// Identity a, difference b and opposition c, which add up to 1. Without features all is difference.
    pub fn degrees(&self) -> [f64; 3] {
        match self.same + self.different + self.opposed {
            0 => [0.0, 1.0, 0.0],
            all => [self.same, self.different, self.opposed]
                .map(|count| f64::from(count) / f64::from(all)),
        }
    }

    /// a / c, unless nothing is opposed.
    pub fn trend(&self) -> Option<f64> {
        (self.opposed > 0).then(|| f64::from(self.same) / f64::from(self.opposed))
    }
}

/// A connection degree with the sums behind it, for link prediction.
#[derive(Clone, Copy, Default)]
pub(crate) struct Evidence {
    pub connection: Connection,
    /// The weight of the shared features, and of the shared nodes whose signs disagree.
    pub agreeing: f64,
    pub disagreeing: f64,
    /// Over the paths of three edges between the two, the product of the inner nodes' weights.
    pub paths: f64,
}

/// The features of a graph's nodes.
pub(crate) struct Kernel<'a> {
    graph: &'a Adjacency,
    signed: bool,
    /// The nodes from this number on are topics.
    users: u32,
    /// By node, its weight as a feature for each unit of edge weight: 1 / strength, times its kind's share.
    worth: Vec<f32>,
    /// By node, its difference coefficient i: the clustering coefficient.
    clustering: Vec<f32>,
    /// By node, the weight of its heaviest edge, which stands for its tie to itself.
    heaviest: Vec<f32>,
    /// By node, its neighbours' weight as features.
    around: Vec<f64>,
    /// By arc.
    weights: Vec<f32>,
    common: Vec<u32>,
}

impl<'a> Kernel<'a> {
    pub fn new(graph: &'a Adjacency) -> Self {
        Self::of_kinds(graph, graph.node_count() as u32, [1.0; 2])
    }

    /// `shares` are those of users and of topics.
    fn of_kinds(graph: &'a Adjacency, users: u32, shares: [f32; 2]) -> Self {
        let (common, weights) = (common_neighbours(graph), graph.weights());
        let sizes = |node| weights[graph.arcs(node)].iter().map(|weight| weight.abs());
        let heaviest: Vec<f32> =
            graph.par_nodes().map(|node| sizes(node).reduce(f32::max).unwrap_or(1.0)).collect();
        let worth = |node: u32| {
            shares[usize::from(node >= users)]
                / sizes(node).sum::<f32>().max(heaviest[node as usize])
        };
        let worth: Vec<f32> = graph.par_nodes().map(worth).collect();
        let clustering = |node| {
            let (closed, degree) = (
                common[graph.arcs(node)].iter().map(|&count| count as f32).sum::<f32>(),
                graph.degree(node) as f32,
            );
            if closed > 0.0 { closed / (degree * (degree - 1.0)) } else { 0.0 }
        };
        let around = |node| {
            graph
                .along(node, &weights)
                .map(|(other, weight)| f64::from(weight.abs() * worth[other as usize]))
                .sum()
        };
        let (clustering, around) =
            (graph.par_nodes().map(clustering).collect(), graph.par_nodes().map(around).collect());
        Self {
            graph,
            signed: graph.chance().is_signed(),
            users,
            worth,
            clustering,
            heaviest,
            around,
            weights,
            common,
        }
    }

    /// The weight of `feature` to a node that it is tied to by `weight`.
    #[inline(always)]
    fn weigh(&self, feature: u32, weight: f32) -> f64 {
        f64::from(weight.abs() * self.worth[feature as usize])
    }

    /// The weight between `node` and a member of its closed neighbourhood.
    #[inline]
    fn tie(&self, node: u32, other: u32) -> Option<f32> {
        if node == other {
            Some(self.heaviest[node as usize])
        } else {
            self.graph.arc(node, other).map(|arc| self.weights[arc])
        }
    }

    /// The connection degree of two different nodes, at the cost of the lesser one's paths of two edges.
    ///
    /// A feature of both is the same, unless their signs to it disagree, which opposes them. A
    /// feature of one is different if it is two hops from the other, without the edge between
    /// them. Otherwise it is opposed, or in a signed graph different with no leaning.
    pub fn pair(&self, a: u32, b: u32, room: &mut Room) -> Evidence {
        let graph = self.graph;
        let [u, v] = if (graph.degree(a), a) < (graph.degree(b), b) { [a, b] } else { [b, a] };
        let own = |node: u32| self.weigh(node, self.heaviest[node as usize]);
        let mut found = Evidence::default();
        // Of all features, the count and weight of those not yet found to be shared or different.
        let mut rest = (
            (graph.degree(u) + graph.degree(v) + 2) as u32,
            own(u) + own(v) + self.around[u as usize] + self.around[v as usize],
        );
        room.paths.clear();
        for (x, to_u) in graph.along(u, &self.weights).chain([(u, self.heaviest[u as usize])]) {
            let to_v = self.tie(v, x);
            if let Some(to_v) = to_v {
                let weight = self.weigh(x, to_u) + self.weigh(x, to_v);
                rest = (rest.0 - 2, rest.1 - weight);
                let Evidence { connection, agreeing, disagreeing, .. } = &mut found;
                let (count, sum) = if (to_u > 0.0) == (to_v > 0.0) {
                    (&mut connection.same, agreeing)
                } else {
                    (&mut connection.opposed, disagreeing)
                };
                (*count, *sum) = (*count + 1, *sum + weight / 2.0);
            }
            if x != v {
                self.follow(x, to_u, [u, v], to_v.is_some(), room, &mut found.paths);
            }
        }
        let mut leaning = 0.0;
        room.paths.sort_by_key(|path| path.feature);
        for paths in room.paths.chunk_by(|a, b| a.feature == b.feature) {
            let Path { feature, tie, far_end, .. } = paths[0];
            let weight = self.weigh(feature, tie);
            rest = (rest.0 - 1, rest.1 - weight);
            found.connection.different += 1;
            leaning += weight
                * match feature {
                    _ if self.signed => {
                        paths.iter().map(|path| f64::from(path.sign)).sum::<f64>()
                            / paths.len() as f64
                    }
                    topic if topic >= self.users => {
                        paths.len() as f64
                            / graph.neighbours(far_end).partition_point(|&node| node < self.users)
                                as f64
                    }
                    user => self.clustering[user as usize].into(),
                };
        }
        let Connection { same, different, opposed, value } = &mut found.connection;
        *(if self.signed { &mut *different } else { &mut *opposed }) += rest.0;
        let against = found.disagreeing + if self.signed || rest.0 == 0 { 0.0 } else { rest.1 };
        *value = (found.agreeing + leaning - against) / f64::from(*same + *different + *opposed);
        found
    }

    /// Notes each path u, x, y, v, for those of x and y that are features of one end only. x may be u, and y may be v.
    #[inline]
    fn follow(
        &self,
        x: u32,
        to_u: f32,
        [u, v]: [u32; 2],
        is_shared: bool,
        room: &mut Room,
        sum: &mut f64,
    ) {
        let graph = self.graph;
        let mut rows = [graph.neighbours(x), graph.neighbours(v)];
        rows.sort_by_key(|row| row.len());
        for_shared(&rows[0][..rows[0].len().min(LONGEST_SEARCH)], rows[1], |y| {
            let Some((between, to_v)) = self.tie(x, y).zip(self.tie(v, y)).filter(|_| y != u)
            else {
                return;
            };
            let sign = to_u.signum() * between.signum() * to_v.signum();
            if !is_shared {
                room.paths.push(Path { feature: x, tie: to_u, far_end: v, sign });
            }
            if x != u {
                *sum += self.weigh(x, to_u) * self.weigh(y, to_v);
                if graph.arc(u, y).is_none() {
                    room.paths.push(Path { feature: y, tie: to_v, far_end: u, sign });
                }
            } else if !is_shared {
                room.paths.push(Path {
                    feature: v,
                    tie: self.heaviest[v as usize],
                    far_end: u,
                    sign,
                });
            }
        });
    }

    /// For each arc, the value of its ends' connection degree with the edge left in place. Every
    /// feature of one end is then two hops from the other, so none is opposed but by signs, and
    /// triangles are all that must be visited. The difference term is scaled by `difference`.
    pub fn on_edges(&self, difference: f32) -> Vec<f32> {
        let (graph, difference) = (self.graph, if self.signed { 0.0 } else { difference });
        let leaning: Vec<f32> = self
            .worth
            .iter()
            .zip(&self.clustering)
            .map(|(worth, i)| difference * worth * i)
            .collect();
        let all_different = |node| {
            graph
                .along(node, &self.weights)
                .map(|(other, weight)| weight * leaning[other as usize])
                .sum()
        };
        let all_different: Vec<f32> = graph.par_nodes().map(all_different).collect();
        // What a shared feature adds, less what it was counted for as a different one.
        let shared = |feature: u32, [a, b]: [f32; 2], as_different: f32| {
            (a * b).signum() * (a.abs() + b.abs()) / 2.0 * self.worth[feature as usize]
                - as_different * leaning[feature as usize]
        };
        let is_plain = self.weights.par_iter().all(|&weight| weight == 1.0);
        let common = over_edges(graph, |meeting| {
            let mut sum = 0.0;
            if is_plain {
                meeting.for_each(|third, _| sum += shared(third, [1.0; 2], 2.0));
            } else {
                meeting.for_each_with_arcs(|third, arcs| {
                    let ties = arcs.map(|arc| self.weights[arc]);
                    sum += shared(third, ties, ties[0] + ties[1]);
                });
            }
            sum
        });
        graph.by_arc(|node, other, arc, weight| {
            let end = |end: u32| {
                shared(end, [self.heaviest[end as usize], weight], weight)
                    + all_different[end as usize]
            };
            let features = graph.degree(node) + graph.degree(other) - self.common[arc] as usize;
            (common[arc] + (end(node) + end(other))) / features as f32
        })
    }

    /// For each arc, the number of triangles on its edge.
    pub fn into_triangles(self) -> Vec<u32> {
        self.common
    }
}

/// A thread's storage for [`Kernel::pair`].
#[derive(Default)]
pub(crate) struct Room {
    paths: Vec<Path>,
}

/// One way in which a feature of one end is two hops from the far end.
#[derive(Clone, Copy)]
struct Path {
    feature: u32,
    tie: f32,
    far_end: u32,
    sign: f32,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{any_graph, assert_close};

    /// The definition, over all nodes. With `edge_stays`, the edge of u and v is a way between them.
    fn by_definition(
        graph: &Adjacency,
        [u, v]: [u32; 2],
        edge_stays: bool,
        difference: f64,
    ) -> Connection {
        let edge = |a: u32, b: u32| graph.row(a).iter().find(|arc| arc.0 == b).map(|arc| arc.1);
        let sizes = |x: u32| graph.row(x).iter().map(|arc| arc.1.abs());
        let tie =
            |a, x| if a == x { Some(sizes(a).reduce(f64::max).unwrap_or(1.0)) } else { edge(a, x) };
        let signed = graph.chance().is_signed();
        let (mut found, mut sum) = (Connection::default(), 0.0);
        for x in graph.nodes() {
            let worth = 1.0 / sizes(x).reduce(|a, b| a + b).unwrap_or(1.0);
            let (near, far, own) = match (tie(u, x), tie(v, x)) {
                (Some(a), Some(b)) => {
                    *(if a * b > 0.0 { &mut found.same } else { &mut found.opposed }) += 1;
                    sum += (a * b).signum() * (a.abs() + b.abs()) / 2.0 * worth;
                    continue;
                }
                (Some(own), None) => (u, v, own),
                (None, Some(own)) => (v, u, own),
                (None, None) => continue,
            };
            let middles = graph.nodes().filter(|&y| edge_stays || y != near);
            let signs: Vec<f64> = middles
                .filter_map(|y| Some((own * edge(x, y)? * edge(y, far)?).signum()))
                .collect();
            let pairs = || {
                graph.neighbours(x).iter().flat_map(|&a| {
                    graph.neighbours(x).iter().filter(move |&&b| b != a).map(move |&b| [a, b])
                })
            };
            let clustering = pairs().filter(|&[a, b]| edge(a, b).is_some()).count() as f64
                / pairs().count().max(1) as f64;
            *(if signs.is_empty() && !signed {
                &mut found.opposed
            } else {
                &mut found.different
            }) += 1;
            sum += own.abs()
                * worth
                * match signed {
                    true if edge_stays => 0.0,
                    true => signs.iter().sum::<f64>() / signs.len().max(1) as f64,
                    false if signs.is_empty() => -1.0,
                    false => difference * clustering,
                };
        }
        Connection { value: sum / f64::from(found.same + found.different + found.opposed), ..found }
    }

    #[test]
    fn both_forms_match_the_definition_on_every_kind_of_graph() {
        for seed in 0..16 {
            let graph = Adjacency::new(&any_graph(seed, 25, 25 + 5 * seed as usize));
            let (kernel, mut room) = (Kernel::new(&graph), Room::default());
            let on_edges = kernel.on_edges(0.3);
            for (u, v) in graph
                .nodes()
                .flat_map(|u| graph.nodes().filter(move |&v| v != u).map(move |v| (u, v)))
            {
                let (found, expected) = (
                    kernel.pair(u, v, &mut room).connection,
                    by_definition(&graph, [u, v], false, 1.0),
                );
                assert_eq!(Connection { value: expected.value, ..found }, expected);
                assert_close(found.value, expected.value, 1e-6);
                if let Some(arc) = graph.arc(u, v) {
                    assert_close(
                        on_edges[arc].into(),
                        by_definition(&graph, [u, v], true, 0.3).value,
                        1e-6,
                    );
                }
            }
        }
    }
}
