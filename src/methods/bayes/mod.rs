//! The default method: each node's set of communities, with probabilities.
//!
//! It is ours. Leiden on a ladder of resolutions gives the partition of least description length.
//! Then each node gets a set M of communities under a model in which an edge either lands
//! anywhere, with probability μ, or stays within one of M. Belief propagation gives the
//! posterior, and the model's parameters are learned along with it. It uses weights, ignores
//! direction, and costs O(m) a sweep.

mod beliefs;
mod evenness;
mod inference;
mod lanes;
mod model;
mod subsets;
mod update;

use super::{Found, Job, Method, Scale, Structure};
use crate::cover::{Cover, Partition};
use crate::error::Result;
use crate::parameters::parameters;
use crate::stages::finish::{Ties, settle};
use crate::stages::modularity::{Joins, optimise};
use crate::stages::scale::choose;
use inference::Inference;

pub(super) const METHOD: Method = Method {
    finishes: false,
    ..Method::new(
        "bayes",
        "Overlapping communities with probabilities, at a scale it picks itself",
        "uncnet's own",
        Bayes::PARAMETERS,
        bayes,
    )
};

parameters! {
    struct Bayes {
        /// Most sweeps of belief propagation
        sweeps: usize = 40, 1..=1000;
        /// Most communities that the model lets one node choose
        memberships: usize = 8, 1..=8;
    }
}

/// Fewer nodes are too few to learn the model from while they are free to move.
const FEWEST_FREE_NODES: usize = 200;
/// Sweeps after which it shows whether the model fits.
const TRIAL_SWEEPS: usize = 4;
/// Above this dispersion, nodes differ in ways that the model has no word for.
const MISFIT: f32 = 1.25;
/// Where the model does not fit, noise is held above this share of the partition's own mixing.
const ANCHORED_NOISE: f32 = 0.7;
/// Above this share of overlapping nodes, a partition may have merged communities that share many.
const HEAVY_OVERLAP: f32 = 0.25;
/// Smaller communities of the partition are fragments, which the inference may absorb.
const LEAST_KEPT: usize = 3;

fn bayes(&Job { graph, settings, scale, run, .. }: &Job) -> Result<Found> {
    let Bayes { sweeps, memberships } = Bayes::new(settings);
    let mut choice =
        choose(graph, &Partition::singletons(graph.node_count()), scale, Joins::Any, run.fork(1));
    let start = Cover::from_labels(choice.partition.labels());
    if choice.structure == Some(Structure::None) || graph.arc_count() == 0 {
        return Ok(Found::new(start.certain(), true).at_scale(choice));
    }

    let begin = |partition| Inference::new(graph, partition, memberships, run.fork(2));
    let mut inference = begin(&choice.partition);
    let is_small = graph.node_count() < FEWEST_FREE_NODES;
    let fits = !is_small && fits(&mut inference, sweeps);
    // Left free, a model that does not fit drifts to a few large communities that all overlap, and
    // one that fits undoes a scale that the user chose.
    let drifts =
        scale != Scale::Auto && 10 * inference.community_count() < 9 * choice.partition.count();
    let anchored = !fits || drifts;
    if anchored {
        // A node that is torn exactly between communities is anchored in each.
        let anchors = settle(graph, &choice.partition, choice.resolution, Ties::at(0.999));
        inference = begin(&choice.partition)
            .anchored_to(anchors, if is_small { 0.0 } else { ANCHORED_NOISE });
    }
    inference.sweep_until(sweeps);

    if !anchored && scale == Scale::Auto && inference.overlap() > HEAVY_OVERLAP {
        let finer = optimise(graph, &choice.partition, 4.0 * choice.resolution, run.fork(3));
        let mut second = Inference::new(graph, &finer, memberships, run.fork(2));
        second.sweep_until(sweeps);
        // Spare communities die out, so a few more are ones that were hidden, and many more are a finer scale.
        let (before, after) = (inference.community_count(), second.community_count());
        if second.model.dispersion <= MISFIT && before < after && 4 * after <= 5 * before {
            inference = second;
        }
    }

    let estimates = vec![
        ("noise", inference.model.noise.into()),
        ("overlap", inference.overlap().into()),
        ("dispersion", inference.model.dispersion.into()),
        ("anchored", anchored.into()),
    ];
    let (mut cover, converged) = inference.conclude();
    // With nearly every node alone there is nothing to absorb fragments into.
    let is_dust = 10 * start.community_count() > 9 * graph.node_count();
    match scale {
        Scale::Count(_) => cover = cover.keeping_communities_of(&start, 1),
        _ if anchored => {
            cover = cover.keeping_communities_of(&start, if is_dust { 1 } else { LEAST_KEPT })
        }
        _ => {}
    }
    let cover = cover.largest_first();
    choice
        .levels
        .iter_mut()
        .filter(|level| level.chosen)
        .for_each(|level| level.communities = cover.community_count());
    Ok(Found { estimates, ..Found::new(cover, converged) }.at_scale(choice))
}

/// Whether dispersion falls to that of independent edges within a few sweeps.
fn fits(inference: &mut Inference, sweeps: usize) -> bool {
    let mut last = f32::INFINITY;
    for sweep in 1..=TRIAL_SWEEPS.min(sweeps) {
        inference.sweep_until(sweep);
        if inference.model.dispersion > last.max(2.0 * MISFIT) {
            break;
        }
        last = inference.model.dispersion;
    }
    inference.model.dispersion <= MISFIT
}
