//! A given number of communities, connected wherever the graph allows it.

use super::{Pieces, resolutions, top_down, without_fragments};
use crate::Run;
use crate::cover::Partition;
use crate::network::Adjacency;
use crate::stages::components::connected_parts;
use crate::stages::search::{
    Freedom, Joins, Ladder, Modularity, ModularityOf, Objective, merge_down_to, move_nodes,
    optimise_well, value,
};

const HIGHEST_RESOLUTION: f64 = 1e9;

/// A partition of `graph` into `count` communities, which is from 1 to the number of nodes, and a
/// resolution that suits it. The search starts from `start`, and maximises what `objective` gives.
///
/// Each stray component is one of the count, unless that would leave the rest undivided. If `joins`
/// allows it, the strays then go with the smallest community.
pub(crate) fn with_count(
    graph: &Adjacency,
    objective: ModularityOf,
    start: &Partition,
    count: usize,
    joins: Joins,
    run: Run,
) -> (Partition, f64) {
    let pieces = Pieces::new(graph);
    let (main, components) = (&*pieces.main, &pieces.components);
    let spare = count.saturating_sub(components.count() - pieces.in_main(components).count());
    if spare > main.node_count() {
        return divide(graph, objective(graph, 1.0), start, count, run);
    }
    let of_main = |count| divide(main, objective(main, 1.0), &pieces.in_main(start), count, run);
    let apart = (spare > 0).then(|| {
        let (partition, resolution) = of_main(spare);
        let whole = pieces.joined(partition, |_| spare as u32);
        (whole.cut_by(components), resolution)
    });
    // The main part may itself have more components than its share of the count.
    let apart = apart.filter(|found| found.0.count() == count);
    match apart {
        Some(apart)
            if spare > 1
                || spare == count
                || joins == Joins::Adjacent
                || count > main.node_count() =>
        {
            apart
        }
        _ if count > main.node_count() => divide(graph, objective(graph, 1.0), start, count, run),
        _ => {
            let (partition, resolution) = of_main(count);
            let smallest = partition.sizes().into_iter().zip(0..).min().expect("a community").1;
            let joined = (pieces.joined(partition, |_| smallest), resolution);
            let modularity =
                |found: &(Partition, f64)| value(graph, &Modularity::new(graph, 1.0), &found.0);
            apart.filter(|apart| modularity(apart) >= modularity(&joined)).unwrap_or(joined)
        }
    }
}

fn divide(
    graph: &Adjacency,
    objective: Modularity,
    start: &Partition,
    count: usize,
    run: Run,
) -> (Partition, f64) {
    let at = |resolution: f64| objective.clone().at(resolution);
    let (finer, resolution) = next_finer(graph, &objective, start, count, run);
    // A resolution between two rungs may come closer, which leaves fewer merges to force.
    let mut starts = [1.0, 0.84, 0.71]
        .map(|factor| {
            optimise_well(graph, &at(factor * resolution), &finer, run.fork(factor.to_bits()))
        })
        .map(|partition| without_fragments(graph, &partition, |_, _| true))
        .to_vec();
    if resolution <= 2.0 && objective.is_bounded_by_links() {
        starts.push(top_down::divide(graph, run));
    }
    starts.push(finer);
    starts.retain(|start| start.count() >= count);
    starts.dedup();
    let objective = at(resolution);
    let finished = starts.iter().map(|start| {
        let merged = merge_down_to(graph, &objective, start, count, Joins::Adjacent);
        let moved = move_nodes(graph, &objective, &merged, Freedom::KeepCount, run.fork(1)).0;
        // Moves can tear a community. Only once no edge is left are pieces joined without one.
        let connected = merge_down_to(
            graph,
            &objective,
            &connected_parts(graph, &moved),
            count,
            Joins::Adjacent,
        );
        let partition = merge_down_to(graph, &objective, &connected, count, Joins::Any);
        (value(graph, &objective, &partition), partition)
    });
    (finished.max_by(|a, b| a.0.total_cmp(&b.0)).expect("the finer rung has enough").1, resolution)
}

/// The coarsest rung that has `count` communities or more.
fn next_finer(
    graph: &Adjacency,
    objective: &Modularity,
    start: &Partition,
    count: usize,
    run: Run,
) -> (Partition, f64) {
    let rungs = resolutions(graph);
    let mut ladder = Ladder::new(graph, objective.clone(), start.clone(), run);
    let mut found = None;
    for &resolution in &rungs {
        ladder.descend(resolution);
        let whole = without_fragments(graph, &ladder.partition, |_, _| true);
        if whole.count() >= count {
            found = Some((whole, resolution));
        } else if ladder.partition.count() < count {
            break;
        }
    }
    found.unwrap_or_else(|| {
        let (mut partition, mut resolution) = (ladder.partition, rungs[0] / 4.0);
        while partition.count() < count && resolution < HIGHEST_RESOLUTION {
            resolution *= 2.0;
            partition = optimise_well(graph, &objective.clone().at(resolution), &partition, run);
        }
        let is_enough = partition.count() >= count;
        (if is_enough { partition } else { Partition::singletons(graph.node_count()) }, resolution)
    })
}
