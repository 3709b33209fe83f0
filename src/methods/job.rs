//! What a method is given, what it returns, and the finish that the papers' methods share.

use super::Stop;
use crate::cover::{Cover, Partition};
use crate::network::{Adjacency, Network};
use crate::stages::finish::{Ties, settle, without_loners};
use crate::stages::locality::Local;
use crate::stages::modularity::{Joins, merge_down_to};
use crate::stages::scale::{Choice, Level, Scale, Structure, choose};
use crate::{Run, Settings};

/// What a method is given. Its options are checked.
pub(super) struct Job<'a> {
    pub network: &'a Network,
    pub graph: &'a Adjacency,
    /// For each arc of `graph`, the triangles on its edge, if they are known already.
    pub triangles: Option<&'a [u32]>,
    pub settings: &'a Settings,
    pub scale: Scale,
    pub stop: Stop,
    pub run: Run<'a>,
}

impl Job<'_> {
    /// Runs `method` on the graph in an order that suits the cache, which is no longer that of
    /// `network`. For methods that make many passes.
    pub fn with_locality(&self, method: impl FnOnce(&Job) -> Found) -> Found {
        let Some(local) = Local::new(self.graph, self.run) else { return method(self) };
        let found = method(&Job { graph: &local.graph, triangles: None, ..*self });
        Found { cover: local.restore(&found.cover), ..found }
    }

    /// The count of communities that was asked for.
    pub fn count(&self) -> Option<usize> {
        if let Scale::Count(count) = self.scale { Some(count) } else { None }
    }

    /// A method's own `clusters`, merged down to the count if one was asked for.
    pub fn within_count(&self, graph: &Adjacency, clusters: &Partition) -> Partition {
        self.count().map_or_else(
            || clusters.clone(),
            |count| merge_down_to(graph, clusters, count, 1.0, Joins::Any),
        )
    }

    /// The finish: merges and mends a method's `clusters` by modularity on `graph`, unless the
    /// run stops before that, and then grades each node by its attraction to those around it.
    pub fn conclude(&self, graph: &Adjacency, clusters: &Partition, ties: Ties) -> Found {
        self.conclude_with(graph, clusters, |partition, resolution| {
            settle(graph, partition, resolution, ties)
        })
    }

    /// The same, for a method that has its own way to `grade` nodes, given a partition and its resolution.
    pub fn conclude_with(
        &self,
        graph: &Adjacency,
        clusters: &Partition,
        grade: impl FnOnce(&Partition, f64) -> Cover,
    ) -> Found {
        if self.stop == Stop::Unfinished {
            return Found::new(grade(&self.within_count(graph, clusters), 1.0), true);
        }
        let mut choice = choose(graph, clusters, self.scale, Joins::Any, self.run.fork(2));
        if self.scale == Scale::Auto {
            choice.partition = without_loners(graph, choice.partition);
        }
        Found::new(grade(&choice.partition, choice.resolution), true).at_scale(choice)
    }
}

/// What a method returns.
pub(super) struct Found {
    pub cover: Cover,
    pub converged: bool,
    pub resolution: Option<f64>,
    pub levels: Vec<Level>,
    pub structure: Option<Structure>,
    /// Figures that the method estimated from the network.
    pub estimates: Vec<(&'static str, serde_json::Value)>,
    pub warnings: Vec<String>,
    /// By node, its claim to be the core of its community; empty if the method has no cores.
    pub core_values: Vec<f32>,
    pub trust: Option<Adjacency>,
}

impl Found {
    pub fn new(cover: Cover, converged: bool) -> Self {
        let (levels, estimates, warnings, core_values, trust) = Default::default();
        Self {
            cover,
            converged,
            resolution: None,
            levels,
            structure: None,
            estimates,
            warnings,
            core_values,
            trust,
        }
    }

    pub fn at_scale(self, choice: Choice) -> Self {
        Self {
            resolution: Some(choice.resolution),
            levels: choice.levels,
            structure: choice.structure,
            ..self
        }
    }

    pub fn estimating(mut self, name: &'static str, value: impl serde::Serialize) -> Self {
        self.estimates.push((name, serde_json::json!(value)));
        self
    }

    /// Puts the nodes that have a second candidate in the boundary, as rough sets do.
    pub fn with_boundaries(self) -> Self {
        Self { cover: self.cover.doubting_near_misses(), ..self }
    }
}
