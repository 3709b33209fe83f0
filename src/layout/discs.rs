//! Packing the communities' discs, so that linked ones lie side by side and none overlap.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use rand::RngExt;

use super::inside::radius_for;
use super::{Disc, PLACED, Spot, around, distance};
use crate::Run;

/// The least room between two discs.
pub(super) const GAP: f32 = 0.9;
const ANGLES: usize = 24;
/// The pull to the middle, beside 1 for all of a community's links together. Pictures are wide, so it is harder vertically.
const GRAVITY: Spot = [0.42, 0.54];
/// Up to this many discs, each is taken out and placed again a few times.
const FEW: usize = 60;

pub(super) fn pack(
    sizes: &[usize],
    ranking: &[u32],
    links: &[(u32, u32, f32)],
    run: Run,
) -> Vec<Disc> {
    let mut discs: Vec<Disc> =
        sizes.iter().map(|&size| Disc { centre: [0.0; 2], radius: radius_for(size) }).collect();
    let (largest, rest) = ranking.split_at(ranking.len().min(PLACED));
    let mut linked: BTreeMap<u32, Vec<(u32, f32)>> =
        largest.iter().map(|&community| (community, Vec::new())).collect();
    for (own, other, weight) in
        links.iter().flat_map(|&(a, b, weight)| [(a, b, weight), (b, a, weight)])
    {
        // Squares let the few strong links outweigh the many that are noise.
        linked.entry(own).or_default().push((other, weight * weight));
    }
    // The gap grows with the discs, so that links can be seen between them in a large picture.
    let gap = GAP.max(largest.get(largest.len() / 2).map_or(0.0, |&middle| {
        discs[middle as usize].radius * if largest.len() > FEW { 0.9 } else { 0.3 }
    }));
    let (mut placed, mut rng) = (Vec::new(), run.rng());
    let order = by_attachment(largest, &linked);
    for &community in
        order.iter().cycle().take(order.len() * if order.len() <= FEW { 4 } else { 1 })
    {
        placed.retain(|&other| other != community);
        let pulls: Vec<(Spot, f32)> = linked[&community]
            .iter()
            .filter(|link| placed.contains(&link.0))
            .map(|&(other, weight)| (discs[other as usize].centre, weight))
            .collect();
        let others: Vec<Disc> = placed.iter().map(|&other| discs[other as usize]).collect();
        discs[community as usize].centre =
            best_spot(discs[community as usize].radius + gap, &others, &pulls, rng.random());
        placed.push(community);
    }
    if let [first, second] = *largest {
        discs[second as usize].centre = around(
            discs[first as usize].centre,
            discs[first as usize].radius + discs[second as usize].radius + gap,
            0.0,
        );
    }

    let reach = |&community: &u32| {
        distance(discs[community as usize].centre, [0.0; 2]) + discs[community as usize].radius
    };
    let (mut edge, mut rest) = (largest.iter().map(reach).fold(0.0, f32::max), rest);
    while let Some(&first) = rest.first() {
        let width = 2.0 * discs[first as usize].radius + GAP;
        let room = (TAU * edge / width) as usize;
        let ring = rest.split_off(..room.clamp(1, rest.len())).expect("it is no longer");
        (0..).zip(ring).for_each(|(place, &community)| {
            discs[community as usize].centre =
                around([0.0; 2], edge + width / 2.0 + GAP, TAU * place as f32 / ring.len() as f32)
        });
        edge += width;
    }
    discs
}

/// From the largest on, always the community with the strongest link to one before it, so that there is still room beside that.
fn by_attachment(largest: &[u32], linked: &BTreeMap<u32, Vec<(u32, f32)>>) -> Vec<u32> {
    let (mut left, mut order): (Vec<_>, _) =
        (largest.iter().rev().map(|&community| (community, 0.0_f32)).collect(), Vec::new());
    while let Some(next) = (0..left.len()).max_by(|&a, &b| left[a].1.total_cmp(&left[b].1)) {
        let community = left.remove(next).0;
        for &(other, weight) in &linked[&community] {
            left.iter_mut()
                .filter(|entry| entry.0 == other)
                .for_each(|entry| entry.1 = entry.1.max(weight));
        }
        order.push(community);
    }
    order
}

/// Of the free spots that touch one of `others` at this `clearance`, the nearest to what pulls.
fn best_spot(clearance: f32, others: &[Disc], pulls: &[(Spot, f32)], turn: f32) -> Spot {
    let total = pulls.iter().map(|pull| pull.1).sum::<f32>().max(f32::MIN_POSITIVE);
    let mut pulls = pulls.to_vec();
    pulls.sort_by(|a, b| b.1.total_cmp(&a.1));
    let cost = |spot: Spot| {
        let linked: f32 = pulls
            .iter()
            .take(8)
            .map(|&(centre, weight)| weight / total * distance(spot, centre))
            .sum();
        linked + distance([spot[0] * GRAVITY[0], spot[1] * GRAVITY[1]], [0.0; 2])
    };
    let directions: Vec<Spot> = (0..ANGLES)
        .map(|step| around([0.0; 2], 1.0, (step as f32 + turn) * TAU / ANGLES as f32))
        .collect();
    let touching = others.iter().flat_map(|disc| {
        directions.iter().map(move |way| {
            [0, 1].map(|axis| disc.centre[axis] + way[axis] * (disc.radius + clearance))
        })
    });
    let mut spots: Vec<(f32, Spot)> = touching.map(|spot| (cost(spot), spot)).collect();
    spots.sort_by(|a, b| a.0.total_cmp(&b.0));
    let is_free = |spot: &Spot| {
        others.iter().all(|disc| distance(*spot, disc.centre) >= 0.999 * (disc.radius + clearance))
    };
    spots.into_iter().map(|spot| spot.1).find(is_free).unwrap_or([0.0; 2])
}
