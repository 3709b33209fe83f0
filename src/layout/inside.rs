//! Arranging one community's nodes in its disc: neighbours together, and each facing the communities that it is linked to.
//!
//! Nodes are drawn to the mean of their neighbours, and then dealt out again to an even pattern
//! in the same order. That needs no repulsion, and no two nodes can touch.

use rand::seq::SliceRandom;

use super::{Disc, Spot, around, distance, towards};
use crate::Run;
use crate::cover::Groups;
use crate::network::Adjacency;

/// The sunflower's scale at which its seeds are at least 0.9 apart.
const SPREAD: f32 = 0.62;
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
const DEALS: usize = 5;
const STEPS_PER_DEAL: usize = 6;
/// What an edge that leaves the community pulls, beside 1 for one within.
const OUTSIDE_PULL: f32 = 0.4;

pub(super) fn radius_for(size: usize) -> f32 {
    if size == 1 { 0.6 } else { SPREAD * (size as f32).sqrt() + 0.45 }
}

/// The spots of the residents of `community`, in their order. `places` are the nodes' places in `residents`.
pub(super) fn arrange(
    graph: &Adjacency,
    homes: &[u32],
    places: &[u32],
    residents: &Groups,
    discs: &[Disc],
    community: u32,
    run: Run,
) -> Vec<Spot> {
    let (nodes, first, Disc { centre, radius }) =
        (residents.of(community), residents.span(community).start, discs[community as usize]);
    if nodes.len() <= 1 {
        return vec![centre; nodes.len()];
    }
    let seed = |rank: usize| {
        around(
            [0.0; 2],
            SPREAD * (rank as f32 + 0.5).sqrt(),
            (rank as f64 * GOLDEN_ANGLE % std::f64::consts::TAU) as f32,
        )
    };
    let mut pattern: Vec<Spot> = (0..nodes.len()).map(seed).collect();
    halve(&mut pattern, 0, |spot| *spot);

    let (mut inner, mut ends, mut outer) = (Vec::new(), vec![0], Vec::new());
    for &node in nodes {
        let mut pull = ([0.0; 2], 0.0);
        graph.row(node).for_each(|other, weight| match homes[other as usize] {
            home if home == community => {
                inner.push((places[other as usize] as usize - first, weight as f32))
            }
            home => {
                let (far, weight) = (discs[home as usize].centre, OUTSIDE_PULL * weight as f32);
                let scale = weight * radius / distance(far, centre);
                pull = (
                    [0, 1].map(|axis| pull.0[axis] + scale * (far[axis] - centre[axis])),
                    pull.1 + weight,
                );
            }
        });
        ends.push(inner.len());
        outer.push(pull);
    }
    let mut spots = pattern.clone();
    spots.shuffle(&mut run.rng());
    for _ in 0..DEALS {
        for place in (0..nodes.len()).cycle().take(STEPS_PER_DEAL * nodes.len()) {
            let add = |(sum, total): (Spot, f32), &(other, weight): &(usize, f32)| {
                ([0, 1].map(|axis| sum[axis] + weight * spots[other][axis]), total + weight)
            };
            let (sum, total) = inner[ends[place]..ends[place + 1]].iter().fold(outer[place], add);
            spots[place] = if total > 0.0 {
                towards(spots[place], sum.map(|sum| sum / total), 0.5)
            } else {
                spots[place]
            };
        }
        let mut order: Vec<(Spot, usize)> = spots.iter().copied().zip(0..).collect();
        halve(&mut order, 0, |entry| entry.0);
        order.iter().zip(&pattern).for_each(|(entry, &spot)| spots[entry.1] = spot);
    }
    spots.into_iter().map(|spot| [centre[0] + spot[0], centre[1] + spot[1]]).collect()
}

/// Orders `items` by splitting them at the median of each axis in turn. Two sets in this order match place for place.
fn halve<T>(items: &mut [T], axis: usize, spot: impl Fn(&T) -> Spot + Copy) {
    if items.len() > 1 {
        let middle = items.len() / 2;
        items.select_nth_unstable_by(middle, |a, b| spot(a)[axis].total_cmp(&spot(b)[axis]));
        let (low, high) = items.split_at_mut(middle);
        [low, high].into_iter().for_each(|half| halve(half, 1 - axis, spot));
    }
}
