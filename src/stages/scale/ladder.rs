//! Partitions at a ladder of resolutions, each continuing from the last.

use super::Choice;
use super::description::Describer;
use crate::Run;
use crate::cover::Partition;
use crate::network::Adjacency;
use crate::stages::contract::contract;
use crate::stages::modularity::{Freedom, move_nodes, optimise, optimise_well, polish};

const LARGE_ARCS: usize = 500_000;

/// The partition at one resolution.
pub(super) struct Rung {
    pub resolution: f64,
    pub partition: Partition,
    pub length: f64,
    /// At resolution 1, so that rungs compare.
    pub modularity: f64,
    /// The resolution that a planted partition like this one would have (Newman 2016).
    pub fixed_point: f64,
    /// Whether it is made of merges alone.
    is_rough: bool,
}

/// Rungs from the finest to the coarsest. Their resolutions are powers of two, and a rung is the
/// same however far the ladder is then extended, so a listed level can be asked for again.
pub(super) struct Ladder<'a> {
    graph: &'a Adjacency,
    describer: Describer<'a>,
    run: Run<'a>,
    pub rungs: Vec<Rung>,
    /// The contraction of the coarsest rung.
    bottom: Adjacency,
}

impl<'a> Ladder<'a> {
    /// The ladder of one rung.
    pub fn new(graph: &'a Adjacency, start: &Partition, run: Run<'a>) -> Self {
        let resolution = first_resolution(graph);
        let describer = Describer::new(graph);
        let partition = if start.count() == graph.node_count() {
            optimise(graph, start, resolution, run)
        } else {
            let merges = optimise(
                &contract(graph, start),
                &Partition::singletons(start.count()),
                resolution,
                run.fork(1),
            );
            polish(graph, &start.then(&merges), resolution, run)
        };
        let (rung, bottom) = measure(graph, &describer, resolution, partition);
        Self { graph, describer, run, rungs: vec![rung], bottom }
    }

    pub fn finest(&self) -> &Rung {
        &self.rungs[0]
    }

    pub fn coarsest(&self) -> &Rung {
        &self.rungs[self.rungs.len() - 1]
    }

    pub fn measure(&self, resolution: f64, partition: Partition) -> Rung {
        measure(self.graph, &self.describer, resolution, partition).0
    }

    fn run_at(&self, resolution: f64) -> Run<'a> {
        self.run.report("choosing the scale", self.rungs.len(), self.rungs.len() + 3);
        self.run.silent().fork(resolution.to_bits())
    }

    /// Adds a rung above the finest.
    pub fn climb(&mut self, resolution: f64) {
        let partition = optimise_well(
            self.graph,
            &self.finest().partition,
            resolution,
            self.run_at(resolution),
        );
        self.rungs.insert(0, self.measure(resolution, partition));
    }

    /// Adds a rung below the coarsest: merges its communities, then lets nodes move. On a large
    /// graph they move only if the merges gave the best rung yet.
    pub fn descend(&mut self, resolution: f64) {
        let run = self.run_at(resolution);
        let merges = optimise_well(
            &self.bottom,
            &Partition::singletons(self.bottom.node_count()),
            resolution,
            run.fork(1),
        );
        self.bottom = contract(&self.bottom, &merges);
        let mut rung = Rung::new(
            &self.describer,
            resolution,
            self.coarsest().partition.then(&merges),
            &self.bottom,
        );
        let mut lower_rungs =
            self.rungs.iter().filter(|other| other.resolution <= first_resolution(self.graph));
        rung.is_rough = self.is_large() && lower_rungs.any(|other| other.length <= rung.length);
        if !rung.is_rough {
            let polished = polish(self.graph, &rung.partition, resolution, run.fork(2));
            if polished != rung.partition {
                (rung, self.bottom) = measure(self.graph, &self.describer, resolution, polished);
            }
        }
        self.rungs.push(rung);
    }

    /// `rung` as the result, with the moves that were put off.
    pub fn choice(&self, &Rung { resolution, ref partition, is_rough, .. }: &Rung) -> Choice {
        let moved = || {
            move_nodes(
                self.graph,
                partition,
                resolution,
                Freedom::KeepCount,
                self.run_at(resolution),
            )
            .0
        };
        Choice {
            partition: if is_rough { moved() } else { partition.clone() },
            resolution,
            levels: Vec::new(),
            structure: None,
        }
    }

    /// Whether passes over the whole graph are dear enough to ration.
    pub fn is_large(&self) -> bool {
        self.graph.arc_count() > LARGE_ARCS
    }

    /// Whether even a rung of merges alone is dear.
    pub fn is_wide(&self) -> bool {
        self.bottom.arc_count() > LARGE_ARCS
    }
}

/// A resolution that grows with the graph as the resolution limit does.
pub(crate) fn first_resolution(graph: &Adjacency) -> f64 {
    ((graph.arc_count() as f64).sqrt() / 16.0).max(2.0).log2().round().exp2()
}

fn measure(
    graph: &Adjacency,
    describer: &Describer,
    resolution: f64,
    partition: Partition,
) -> (Rung, Adjacency) {
    let contracted = contract(graph, &partition);
    (Rung::new(describer, resolution, partition, &contracted), contracted)
}

impl Rung {
    fn new(
        describer: &Describer,
        resolution: f64,
        partition: Partition,
        contracted: &Adjacency,
    ) -> Self {
        let chance = contracted.chance();
        let share = |weight: &dyn Fn(u32) -> f64| {
            contracted.nodes().map(weight).sum::<f64>() / chance.total().max(f64::MIN_POSITIVE)
        };
        let inside = share(&|community| 2.0 * contracted.inside(community));
        let expected = share(&|community| chance.expected(chance.of(community), community));
        let (within, between) = (inside / expected, (1.0 - inside) / (1.0 - expected));
        let fixed_point = (within - between) / libm::log(within / between);
        Self {
            resolution,
            length: describer.length(&partition, contracted),
            partition,
            modularity: inside - expected,
            fixed_point,
            is_rough: false,
        }
    }
}
