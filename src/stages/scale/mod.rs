//! The choice of scale: by description length, by a given resolution, or by a given count.

mod description;
mod ladder;

use serde::Serialize;

use super::components::{components, connected_parts};
use super::modularity::{Freedom, Joins, merge_down_to, move_nodes, optimise_well};
use crate::Run;
use crate::cover::Partition;
use crate::network::Adjacency;
pub(crate) use description::Describer;
pub(crate) use ladder::first_resolution;
use ladder::{Ladder, Rung};

const LOWEST_RESOLUTION: f64 = 0.25;
const HIGHEST_RESOLUTION: f64 = 1e9;
/// The nats by which an undivided graph must win before its best division is dropped.
const CLEAR_MARGIN: f64 = 10.0;

/// Communities of this mean size are not worth splitting.
const SMALLEST_SPLIT: usize = 4;

/// How fine the communities should be.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Scale {
    /// The level that describes the network in the fewest nats.
    #[default]
    Auto,
    /// Modularity's resolution γ: higher gives more communities.
    Resolution(f64),
    /// Exactly this many communities.
    Count(usize),
}

/// One level of the ladder of resolutions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Level {
    /// The resolution that gives it.
    pub resolution: f64,
    /// Its number of communities.
    pub communities: usize,
    /// The nats that describe the network given this level: lower is better.
    pub description_length: f64,
    /// Its modularity at resolution 1.
    pub modularity: f64,
    /// Whether the result is this level.
    pub chosen: bool,
}

/// How strong the evidence for communities is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Structure {
    /// The communities describe the network better than none do.
    Clear,
    /// The network is too small to tell its best division from chance.
    Weak,
    /// The network is described clearly better without communities.
    None,
}

/// The partition at the wanted scale, and what was seen on the way.
pub(crate) struct Choice {
    pub partition: Partition,
    pub resolution: f64,
    pub levels: Vec<Level>,
    /// Known only when the scale was left to the data.
    pub structure: Option<Structure>,
}

/// Improves `start` by modularity at `scale`. A count must be from 1 to the number of nodes, and
/// is met unless `joins` forbids it.
pub(crate) fn choose(
    graph: &Adjacency,
    start: &Partition,
    scale: Scale,
    joins: Joins,
    run: Run,
) -> Choice {
    let mut ladder = Ladder::new(graph, start, run);
    match scale {
        Scale::Auto => by_length(graph, ladder),
        Scale::Resolution(resolution) => {
            while ladder.finest().resolution < resolution {
                ladder.climb(resolution.min(2.0 * ladder.finest().resolution));
            }
            while ladder.coarsest().resolution > resolution {
                let half = ladder.coarsest().resolution / 2.0;
                ladder.descend(if half < LOWEST_RESOLUTION {
                    resolution
                } else {
                    half.max(resolution)
                });
            }
            ladder.choice(
                ladder.rungs.iter().find(|rung| rung.resolution == resolution).expect("just added"),
            )
        }
        Scale::Count(count) => by_count(graph, ladder, count, joins, run),
    }
}

fn shortest<'a>(rungs: impl Iterator<Item = &'a Rung>) -> Option<&'a Rung> {
    // Of equal partitions, the resolution nearest to 1 is the least surprising to report.
    let key = |rung: &Rung| (rung.length, rung.resolution.ln().abs());
    rungs.min_by(|a, b| key(a).partial_cmp(&key(b)).expect("lengths are numbers"))
}

fn by_length(graph: &Adjacency, mut ladder: Ladder) -> Choice {
    let pieces = ladder.measure(0.0, components(graph.node_count(), |node| graph.neighbours(node)));
    let least =
        |ladder: &Ladder| shortest(ladder.rungs.iter()).expect("a ladder has a rung").length;
    while ladder.coarsest().resolution > LOWEST_RESOLUTION
        && ladder.coarsest().partition.count() > pieces.partition.count()
    {
        let past_best =
            ladder.rungs.iter().rev().take_while(|rung| rung.length > least(&ladder)).count();
        if (past_best >= 2 && ladder.is_wide()) || (past_best >= 4 && ladder.is_large()) {
            break;
        }
        ladder.descend(ladder.coarsest().resolution / 2.0);
    }
    let is_large = ladder.is_large();
    let can_climb = |rung: &Rung| {
        let promising = !is_large || rung.fixed_point > 2.0 * rung.resolution;
        promising
            && rung.resolution < HIGHEST_RESOLUTION
            && SMALLEST_SPLIT * rung.partition.count() < graph.node_count()
    };
    while ladder.finest().length <= least(&ladder) && can_climb(ladder.finest()) {
        ladder.climb(2.0 * ladder.finest().resolution);
    }

    let divisions =
        || ladder.rungs.iter().filter(|rung| rung.partition.count() > pieces.partition.count());
    let plausible = |rung: &&Rung| {
        // A short description may also come from nodes that avoid each other.
        let margin = if rung.modularity > pieces.modularity + 1e-9 { CLEAR_MARGIN } else { 0.0 };
        rung.modularity > 0.0 && rung.length < pieces.length + margin
    };
    let best = shortest(divisions().filter(plausible));
    let structure = match best {
        Some(rung) if rung.length < pieces.length => Structure::Clear,
        Some(_) => Structure::Weak,
        // Components of some size are communities in their own right.
        None if pieces.modularity > 0.1 => Structure::Clear,
        None => Structure::None,
    };
    let chosen = best.unwrap_or(&pieces);
    let good = divisions().filter(plausible).chain(best.is_none().then_some(&pieces));
    let levels = levels(&good.collect::<Vec<_>>(), chosen);
    Choice { levels, structure: Some(structure), ..ladder.choice(chosen) }
}

/// The best of `rungs` for each count of communities.
fn levels(rungs: &[&Rung], chosen: &Rung) -> Vec<Level> {
    let same_count = rungs.chunk_by(|a, b| a.partition.count() == b.partition.count());
    let level = |rung: &Rung| Level {
        resolution: rung.resolution,
        communities: rung.partition.count(),
        description_length: rung.length,
        modularity: rung.modularity,
        chosen: rung.resolution == chosen.resolution,
    };
    same_count.filter_map(|same| shortest(same.iter().copied())).map(level).collect()
}

fn by_count(graph: &Adjacency, mut ladder: Ladder, count: usize, joins: Joins, run: Run) -> Choice {
    while ladder.finest().partition.count() < count
        && ladder.finest().resolution < HIGHEST_RESOLUTION
    {
        ladder.climb(2.0 * ladder.finest().resolution);
    }
    while ladder.coarsest().partition.count() >= count
        && ladder.coarsest().resolution > LOWEST_RESOLUTION
    {
        ladder.descend(ladder.coarsest().resolution / 2.0);
    }
    if let Some(rung) = shortest(ladder.rungs.iter().filter(|rung| rung.partition.count() == count))
    {
        return ladder.choice(rung);
    }
    let (mut finer, mut resolution) =
        match ladder.rungs.iter().rfind(|rung| rung.partition.count() > count) {
            Some(rung) => (rung.partition.clone(), rung.resolution),
            None => (Partition::singletons(graph.node_count()), ladder.finest().resolution),
        };
    // A resolution between two rungs may come closer, which leaves fewer merges to force.
    for step in [0.5, 0.25, 0.125] {
        let lower = resolution / f64::exp2(step);
        let between = optimise_well(graph, &finer, lower, run.fork(lower.to_bits()));
        if between.count() >= count {
            (finer, resolution) = (between, lower);
        }
    }
    let merged = merge_down_to(graph, &finer, count, resolution, joins);
    let (moved, _) = move_nodes(graph, &merged, resolution, Freedom::KeepCount, run.fork(1));
    let torn = joins == Joins::Adjacent && connected_parts(graph, &moved).count() > moved.count();
    Choice {
        partition: if torn { merged } else { moved },
        resolution,
        levels: Vec::new(),
        structure: None,
    }
}
