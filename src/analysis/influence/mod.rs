//! Influence maximisation under independent cascade, weighted by topic preference.
//!
//! The model is that of section 2.2.3 of the survey of uncertainty methods. In place of repeated
//! simulation it covers reverse-reachable sets (Borgs, Brautbar, Chayes and Lucier 2014).

mod cascade;
mod preference;

use std::collections::BinaryHeap;

use serde::Serialize;

use crate::Run;
use crate::cover::Groups;
use crate::error::{Error, Result, counted};
use crate::network::Network;
use cascade::{Cascade, Samples};

const FIRST_SAMPLES: usize = 1024;
const FEWEST_SAMPLES: usize = 100_000;
/// Sampling stops once the spread's standard error, and what the seeds lose on samples that they
/// were not chosen on, are under these shares of it.
const TOLERANCE: [f64; 2] = [0.01, 0.02];
/// Or once the samples hold this many nodes, and one more for each arc.
const MOST_ENTRIES: usize = 10_000_000;

/// The cascade, and how many seeds start it.
#[derive(Clone, Debug)]
pub struct InfluenceOptions {
    /// The number of seeds.
    pub seeds: usize,
    /// The chance that an edge passes influence on. By default it is the edge's share of the weight into its target.
    pub probability: Option<f64>,
    /// The topic whose followers matter, in a network with topics.
    pub topic: Option<String>,
}

/// One seed, in the order chosen.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Seed<'a> {
    /// Its name.
    pub node: &'a str,
    /// What it adds to the spread.
    pub gain: f64,
    /// The expected spread of it and those before, themselves included.
    pub spread: f64,
    /// The standard error of that.
    pub error: f64,
    /// Its preference for the topic, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preference: Option<f64>,
}

/// The seeds of greatest expected spread.
#[derive(Clone, Debug)]
pub struct Influence<'a> {
    /// The seeds. The last has the spread of all.
    pub seeds: Vec<Seed<'a>>,
    /// The spread of a cascade that reached everyone.
    pub reachable: f64,
    /// The samples that the seeds were chosen on. Their spread is measured on as many others.
    pub samples: usize,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// Chooses seeds greedily, which is within 1 − 1/e of the best, up to the error of sampling.
///
/// # Errors
/// If an option is out of range, or the topic is not one of the network's.
pub fn influence<'a>(
    network: &'a Network,
    options: &InfluenceOptions,
    run: Run,
) -> Result<Influence<'a>> {
    let node_count = network.names.len();
    if !(1..=node_count).contains(&options.seeds) {
        return Err(Error::request(
            format!(
                "cannot choose {} among {}",
                counted(options.seeds, "seed"),
                counted(node_count, "node")
            ),
            format!("give -k from 1 to {node_count}"),
        ));
    }
    if let Some(probability) = options.probability.filter(|value| !(0.0..=1.0).contains(value)) {
        return Err(Error::request(
            format!("the probability cannot be {probability}"),
            "give a number from 0 to 1",
        ));
    }
    let preference = preference::for_topic(network, options.topic.as_deref())?;
    let cascade = Cascade::new(&network.graph, options.probability, preference.as_deref());
    let [mut chosen_on, mut measured_on] = [0, 1].map(|stream| Samples::new(run.fork(stream)));
    let budget = MOST_ENTRIES + 2 * network.graph.edge_count();
    let mut count = FIRST_SAMPLES;
    loop {
        run.report("sampling cascades", chosen_on.entries(), budget);
        [&mut chosen_on, &mut measured_on]
            .into_iter()
            .for_each(|samples| samples.grow_to(count, &cascade));
        let is_spent = 2 * chosen_on.entries() > budget;
        if count >= FEWEST_SAMPLES || is_spent {
            let (nodes, covered) = cover_greedily(&chosen_on, node_count, options.seeds);
            let mut share = 0.0;
            let seed = |(&node, hits): (&u32, usize)| {
                let gain = hits as f64 / count as f64;
                share = f64::min(share + gain, 1.0);
                let [gain, spread, error] =
                    [gain, share, (share * (1.0 - share) / count as f64).sqrt()]
                        .map(|share| share * cascade.total());
                Seed {
                    node: network.names.get(node),
                    gain,
                    spread,
                    error,
                    preference: preference.as_ref().map(|all| all[node as usize]),
                }
            };
            let seeds: Vec<Seed> =
                nodes.iter().zip(first_hits(&measured_on, node_count, &nodes)).map(seed).collect();
            let Seed { spread, error, .. } = seeds[seeds.len() - 1];
            let promised = covered as f64 / count as f64 * cascade.total();
            if is_spent
                || (error <= TOLERANCE[0] * spread && promised - spread <= TOLERANCE[1] * spread)
            {
                let warnings = network
                    .graph
                    .is_signed()
                    .then(|| "edges of negative weight pass on no influence".to_owned());
                return Ok(Influence {
                    seeds,
                    reachable: cascade.total(),
                    samples: count,
                    warnings: Vec::from_iter(warnings),
                });
            }
        }
        count *= 2;
    }
}

/// The `count` nodes that in turn meet most of the sets not met yet, and how many they meet.
fn cover_greedily(samples: &Samples, node_count: usize, count: usize) -> (Vec<u32>, usize) {
    let sets_of = Groups::new(
        node_count,
        samples.sets().zip(0..).flat_map(|(set, index)| set.iter().map(move |&node| (node, index))),
    );
    let mut met = vec![false; samples.sets().count()];
    // Gains only fall, so a node whose fresh gain still leads is the best.
    let mut queue: BinaryHeap<_> = (0..node_count as u32)
        .map(|node| (sets_of.of(node).len(), std::cmp::Reverse(node)))
        .collect();
    let (mut seeds, mut covered) = (Vec::new(), 0);
    while let Some((known, node)) = queue.pop().filter(|_| seeds.len() < count) {
        let gain = sets_of.of(node.0).iter().filter(|&&set| !met[set as usize]).count();
        if gain < known {
            queue.push((gain, node));
        } else {
            sets_of.of(node.0).iter().for_each(|&set| met[set as usize] = true);
            seeds.push(node.0);
            covered += gain;
        }
    }
    (seeds, covered)
}

/// For each of `seeds`, the sets that it meets and no earlier one does.
fn first_hits(samples: &Samples, node_count: usize, seeds: &[u32]) -> Vec<usize> {
    let (mut ranks, mut hits) = (vec![seeds.len(); node_count], vec![0; seeds.len() + 1]);
    seeds.iter().enumerate().for_each(|(rank, &node)| ranks[node as usize] = rank);
    samples
        .sets()
        .filter_map(|set| set.iter().map(|&node| ranks[node as usize]).min())
        .for_each(|rank| hits[rank] += 1);
    hits
}
