//! A parallel radix sort of arcs: scatter them by node into buckets that fit the cache, then
//! sort each bucket there.

use std::ops::Range;

use rayon::prelude::*;

use super::merge::{EdgeList, HalfEdge, Weight};

const ARCS_PER_BUCKET: usize = 1 << 15;
const MOST_BUCKETS: usize = 1 << 11;
const RECORDS_PER_TASK: usize = 1 << 16;
const MOST_TASKS: usize = 64;
const DIGIT_BITS: u32 = 11;

/// Cuts `items` into consecutive slices of the given lengths.
pub(crate) fn split<T>(mut items: &mut [T], lengths: impl Iterator<Item = usize>) -> Vec<&mut [T]> {
    lengths.map(|length| items.split_off_mut(..length).expect("the lengths fit")).collect()
}

/// The `values` of each of `parts`, end to end, copied in parallel.
pub(super) fn concatenated<P: Sync>(parts: &[P], values: impl Fn(&P) -> &[f64] + Sync) -> Vec<f64> {
    let lengths = || parts.iter().map(|part| values(part).len());
    let mut all = vec![0.0; lengths().sum()];
    let slots = split(&mut all, lengths());
    slots.into_par_iter().zip(parts).for_each(|(slot, part)| slot.copy_from_slice(values(part)));
    all
}

/// A range of nodes, and where all their arcs lie.
pub(super) struct Bucket {
    pub nodes: Range<usize>,
    pub span: Range<usize>,
}

/// Both arcs of every record in order, and the buckets that they fall into.
pub(super) fn sorted_arcs<W: Weight>(
    node_count: usize,
    lists: Vec<EdgeList>,
) -> (Vec<HalfEdge<W>>, Vec<Bucket>) {
    let arc_count = 2 * lists.iter().map(|list| list.pairs.len()).sum::<usize>();
    let node_bits = node_count.next_power_of_two().ilog2();
    let wanted = (arc_count / ARCS_PER_BUCKET).clamp(1, MOST_BUCKETS).next_power_of_two();
    let shift = node_bits.saturating_sub(wanted.ilog2());
    let bucket_count = (node_count >> shift) + 1;

    let per_task = RECORDS_PER_TASK.max(arc_count / 2 / MOST_TASKS);
    let tasks: Vec<_> = (lists.iter())
        .flat_map(|list| {
            let starts = (0..list.pairs.len()).step_by(per_task);
            starts.map(move |start| (list, start..list.pairs.len().min(start + per_task)))
        })
        .collect();
    let counts: Vec<Vec<usize>> = (tasks.par_iter())
        .map(|(list, records)| {
            let mut counts = vec![0; bucket_count];
            for &node in list.pairs[records.clone()].as_flattened() {
                counts[(node >> shift) as usize] += 1;
            }
            counts
        })
        .collect();
    let in_bucket = |bucket: usize| counts.iter().map(move |task| task[bucket]);
    let sizes: Vec<usize> = (0..bucket_count).map(|bucket| in_bucket(bucket).sum()).collect();

    let mut arcs = bytemuck::zeroed_vec(arc_count);
    let mut slots: Vec<Vec<_>> = tasks.iter().map(|_| Vec::new()).collect();
    for (index, part) in
        split(&mut arcs, (0..bucket_count).flat_map(in_bucket)).into_iter().enumerate()
    {
        slots[index % tasks.len()].push(part.iter_mut());
    }
    tasks.into_par_iter().zip(slots).for_each(|((list, records), mut slots)| {
        for record in records {
            for arc in HalfEdge::<W>::both(list, record) {
                *slots[(arc.node >> shift) as usize].next().expect("counted above") = arc;
            }
        }
    });
    drop(lists);

    split(&mut arcs, sizes.iter().copied()).into_par_iter().for_each_init(
        Vec::new,
        |spare, bucket| {
            sort_bucket(bucket, spare, node_bits + 1, shift);
            HalfEdge::order_repeats(bucket);
        },
    );
    let first_node = |bucket: usize| node_count.min(bucket << shift);
    let buckets = sizes.iter().enumerate().scan(0, |end, (index, size)| {
        *end += size;
        Some(Bucket { nodes: first_node(index)..first_node(index + 1), span: *end - size..*end })
    });
    (arcs, buckets.collect())
}

fn sort_bucket<W: Weight>(
    bucket: &mut [HalfEdge<W>],
    spare: &mut Vec<HalfEdge<W>>,
    key_bits: u32,
    node_bits: u32,
) {
    const DIGITS: usize = 1 << DIGIT_BITS;
    if !(DIGITS..u32::MAX as usize).contains(&bucket.len()) {
        return bucket.sort_unstable_by_key(|arc| arc.rank(key_bits));
    }
    let passes = (key_bits + node_bits).div_ceil(DIGIT_BITS) as usize;
    let digit = |arc: &HalfEdge<W>, pass: usize| {
        (arc.rank(key_bits) >> (pass * DIGIT_BITS as usize)) as usize % DIGITS
    };
    spare.clear();
    spare.extend_from_slice(bucket);
    // Start from whichever copy makes the last pass land in the bucket.
    let (mut from, mut to) =
        if passes % 2 == 1 { (&mut spare[..], bucket) } else { (bucket, &mut spare[..]) };
    let mut counts = [0_u32; DIGITS];
    from.iter().for_each(|arc| counts[digit(arc, 0)] += 1);
    for pass in 0..passes {
        let mut next = std::mem::replace(&mut counts, [0; DIGITS]);
        let mut start = 0;
        for slot in &mut next {
            start += std::mem::replace(slot, start);
        }
        for arc in from.iter() {
            let slot = &mut next[digit(arc, pass)];
            to[*slot as usize] = *arc;
            *slot += 1;
            if pass + 1 < passes {
                counts[digit(arc, pass + 1)] += 1;
            }
        }
        std::mem::swap(&mut from, &mut to);
    }
}
