//! From a survey to the levels of the whole graph, and how they nest.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::replica::perturbed;
use super::{Survey, without_fragments};
use crate::cover::{Crossing, Partition};
use crate::network::Adjacency;
use crate::stages::search::{Freedom, Ladder, Modularity, move_nodes, polish};

/// Replicas that agree this well need no second opinion on the scale.
const SHARP: f64 = 0.6;
const MOST_LEVELS: usize = 5;
/// Two levels differ at least this many times in their effective number of communities.
const LEVEL_SPACING: f64 = 1.4;
/// A level has at least this share of the best merit.
const LEAST_MERIT: f64 = 0.3;

/// One rung, for the whole graph.
pub(crate) struct Rung {
    pub resolution: f64,
    pub merit: f64,
    pub partition: Partition,
    /// What the same search finds at this scale when the weights are perturbed.
    pub replicas: Vec<Partition>,
}

/// The rungs that are worth offering as levels, from the coarsest. They do not nest yet.
pub(crate) struct Hierarchy {
    pub rungs: Vec<Rung>,
    pub chosen: usize,
}

impl Survey<'_> {
    /// The best partition of the true weights near the typical replica of `rung`.
    fn answer(&self, rung: usize) -> Partition {
        let run = self.run.silent().fork(self.resolution(rung).to_bits());
        let typical = &self.rungs[rung].replicas[0];
        let (graph, objective) = (&self.pieces.main, &self.objective_at(rung));
        if self.rungs[rung].from_the_top {
            // Any search can chip pieces of noise off a faint block.
            return move_nodes(graph, objective, typical, Freedom::KeepCount, run).0;
        }
        polish(graph, objective, typical, run)
    }

    /// `rung` with its answer.
    pub fn solved(&self, rung: usize) -> Rung {
        let answer = without_fragments(&self.pieces.main, &self.answer(rung), |_, _| true);
        self.with_strays(rung, answer, self.rungs[rung].replicas.clone())
    }

    /// The same, but with other rungs' communities wherever those are much more stable.
    pub fn solved_across_scales(&self, rung: usize) -> Rung {
        let (answer, replicas) = self.across_scales(rung, 0, self.answer(rung));
        self.with_strays(rung, without_fragments(&self.pieces.main, &answer, |_, _| true), replicas)
    }

    /// Any method's `partition` of the whole graph at the best rung, without the shards of
    /// communities that are too large for its resolution.
    pub fn without_shards(&self, partition: &Partition) -> Partition {
        let (main, _) = self.across_scales(self.best, self.best, self.pieces.in_main(partition));
        let count = main.count() as u32;
        self.pieces.with_main(main, |node| count + partition.of(node))
    }

    /// A finer rung than the best, if its answer has a shorter description than `best`'s own.
    ///
    /// Where replicas are blurred, they are more so at finer rungs, and only the true weights can tell.
    /// So does a planted partition's own resolution (Newman 2016), if the best rung is far below it.
    pub fn shorter_than(&self, best: &Rung) -> Option<(usize, Rung)> {
        let &super::survey::Rung { resolution, agreement, inside, expected, .. } =
            &self.rungs[self.best];
        let (within, between) = (inside / expected, (1.0 - inside) / (1.0 - expected));
        let planted = (within - between) / libm::log(within / between);
        let is_far_below = resolution < planted / 4.0;
        let describer = self.describer.as_ref().filter(|_| agreement < SHARP || is_far_below)?;
        let (mut least, mut found) =
            (describer.length(&self.pieces.in_main(&best.partition)), None);
        let is_too_coarse =
            |&index: &usize| is_far_below && index > 0 && self.resolution(index) < planted;
        for index in (0..self.best).rev().skip_while(is_too_coarse) {
            let rung = self.solved(index);
            let length = describer.length(&self.pieces.in_main(&rung.partition));
            if length >= least {
                break;
            }
            (least, found) = (length, Some((index, rung)));
        }
        found
    }

    /// `rung` with its typical replica for an answer, which costs no search.
    pub fn sketched(&self, rung: usize) -> Rung {
        let replicas = self.rungs[rung].replicas.clone();
        self.with_strays(rung, replicas[0].clone(), replicas)
    }

    /// Strays are divided where their edges are as sparse as those that the main part's communities end at.
    fn with_strays(&self, rung: usize, partition: Partition, replicas: Vec<Partition>) -> Rung {
        let (pieces, resolution, merit) =
            (self.pieces, self.resolution(rung), self.rungs[rung].merit);
        let Some(strays) = &pieces.strays else {
            return Rung { resolution, merit, partition, replicas };
        };
        let share = pieces.to_whole - 1.0;
        let join = |main: Partition, graph: &Adjacency, stream: u64| {
            let objective = Modularity::new(graph, share * resolution);
            let mut ladder = Ladder::from_nodes(graph, objective, self.run.silent().fork(stream));
            ladder.descend(share * resolution);
            let count = main.count() as u32;
            pieces.joined(main, |stray| count + ladder.partition.of(stray))
        };
        let replica = |(index, main): (usize, Partition)| {
            join(main, &perturbed(&strays.graph, self.run.fork(index as u64)), index as u64)
        };
        let replicas = replicas.into_par_iter().enumerate().map(replica).collect();
        Rung { resolution, merit, partition: join(partition, &strays.graph, 0), replicas }
    }

    /// The levels around `rung`, which is `result`: the rungs of greatest merit that are far enough apart.
    pub fn hierarchy(&self, rung: usize, result: Rung) -> Hierarchy {
        let mut by_merit: Vec<usize> = (0..self.rungs.len()).collect();
        by_merit.sort_by(|&a, &b| self.rungs[b].merit.total_cmp(&self.rungs[a].merit));
        let least = LEAST_MERIT * self.rungs[by_merit[0]].merit;
        let mut kept = vec![rung];
        for other in by_merit.into_iter().filter(|&other| self.rungs[other].merit > least) {
            // The share of weight that chance keeps inside is one over the effective count.
            let is_apart = |&kept: &usize| {
                let ratio = self.rungs[kept].expected / self.rungs[other].expected;
                ratio.max(ratio.recip()) >= LEVEL_SPACING
            };
            if kept.len() < MOST_LEVELS && kept.iter().all(is_apart) {
                kept.push(other);
            }
        }
        kept.sort_by(|a, b| b.cmp(a));
        let chosen = kept.iter().position(|&other| other == rung).expect("it is kept");
        kept.remove(chosen);
        let is_small = self.rungs[rung].replicas.len() > 2;
        let level = |other| if is_small { self.solved(other) } else { self.sketched(other) };
        let mut rungs: Vec<Rung> = kept.into_par_iter().map(level).collect();
        rungs.insert(chosen, result);
        Hierarchy { rungs, chosen }
    }
}

impl Hierarchy {
    /// The hierarchy of one level.
    pub fn single(rung: Rung) -> Self {
        Self { rungs: vec![rung], chosen: 0 }
    }

    /// The same with every partition changed by `change`.
    pub fn mapped(mut self, change: impl Fn(&Partition) -> Partition + Sync) -> Self {
        self.rungs.par_iter_mut().for_each(|rung| {
            let partitions = rung.replicas.iter_mut().chain([&mut rung.partition]);
            partitions.for_each(|partition| *partition = change(partition));
        });
        self
    }

    /// The levels made to nest around `result`, those of greater merit first. Each takes whole
    /// children, and is cut by its parents. A level that then adds nothing is dropped.
    pub fn nested(self, graph: &Adjacency, result: Partition) -> Self {
        let mut waiting: Vec<(usize, Rung)> = self.rungs.into_iter().enumerate().collect();
        let (own, rung) = waiting.remove(self.chosen);
        waiting.sort_by(|a, b| b.1.merit.total_cmp(&a.1.merit));
        let mut placed = BTreeMap::from([(own, Rung { partition: result, ..rung })]);
        for (index, rung) in waiting {
            let [parents, children] =
                [placed.range(..index).next_back(), placed.range(index..).next()]
                    .map(|near| near.map(|near| &near.1.partition));
            let cut =
                parents.map_or(rung.partition.clone(), |parents| parents.cut_by(&rung.partition));
            let mut partition = without_fragments(graph, &cut, |u, v| {
                parents.is_none_or(|parents| parents.of(u) == parents.of(v))
            });
            if let Some(children) = children {
                let [matches, _] = Crossing::new(children, &partition).matches;
                partition = children
                    .then(&Partition::new(matches.iter().map(|best| best.plurality).collect()));
            }
            let counts = parents.map_or(1, Partition::count) + 1
                ..children.map_or(usize::MAX, Partition::count);
            if counts.contains(&partition.count()) {
                placed.insert(index, Rung { partition, ..rung });
            }
        }
        Self { chosen: placed.range(..own).count(), rungs: placed.into_values().collect() }
    }
}
