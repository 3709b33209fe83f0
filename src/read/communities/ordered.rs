//! Files that name no node, and give a label for each in order: Pajek's `.clu`, and METIS's partitions.

use super::Collector;
use crate::cover::Membership;
use crate::error::{Result, counted, quote};
use crate::read::source::Source;
use crate::read::table::{Dialect, Row, Rows, number};

/// The first line of a partition that uncnet wrote for a network without vertex numbers.
pub(crate) const BY_NAME_ORDER: &str =
    "% Vertices are in the order of their names, as in uncnet's CSV";

/// The offset and text of the `*Vertices` line, if the file starts with one.
pub(super) fn pajek_header(source: &Source) -> Option<(usize, &str)> {
    let starts = |line: &str, word: &str| {
        line.trim_start().get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
    };
    let mut lines = source.all_lines().filter(|(_, line)| {
        !line.trim().is_empty() && !starts(line, "%") && !starts(line, "*partition")
    });
    lines.next().filter(|(_, line)| starts(line, "*vertices"))
}

pub(super) fn read_pajek(
    source: &Source,
    (offset, header): (usize, &str),
    collector: &mut Collector,
) -> Result<()> {
    let lines = source
        .lines(offset + header.len()..source.text().len())
        .map(|(offset, line)| (offset, line.trim()));
    let classes: Vec<(usize, &str)> =
        lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('%')).collect();
    let declared =
        header.split_ascii_whitespace().nth(1).and_then(|count| count.parse::<usize>().ok());
    if declared != Some(classes.len()) || classes.len() != collector.node_count {
        let cause = format!(
            "{} is followed by {} classes, for a network of {} nodes",
            quote(header),
            classes.len(),
            collector.node_count
        );
        return Err(source.error_at(
            offset,
            cause,
            "check that the file is whole and belongs to this network",
        ));
    }
    if let Some((offset, class)) = classes.iter().find(|(_, class)| class.parse::<i64>().is_err()) {
        return Err(source.error_at(
            *offset,
            format!("class {} is not a whole number", quote(class)),
            "give one number on each line",
        ));
    }
    for (node, (_, class)) in nodes_in_order(source, collector)?.into_iter().zip(classes) {
        collector.add(node, class, Membership::new(0, 1.0));
    }
    Ok(())
}

fn nodes_in_order(source: &Source, collector: &Collector) -> Result<Vec<u32>> {
    if source.text().starts_with(BY_NAME_ORDER) {
        return Ok((0..collector.node_count as u32).collect());
    }
    collector.finder.vertices().ok_or_else(|| {
        source.error(
            "it goes by vertex number, and the network's nodes are not numbered from 0 or 1 without gaps",
            "read the network from the file that the tool was given, or give lines of a node and its community",
        )
    })
}

/// Whether each line is one label, rather than a node that is a community by itself.
pub(super) fn are_labels(
    source: &Source,
    dialect: &Dialect,
    collector: &Collector,
) -> Result<bool> {
    let (mut rows, mut row) = (Rows::all(source, dialect), Row::default());
    let (mut seen, mut are_nodes) = (vec![false; collector.node_count], true);
    while rows.read(&mut row)? {
        if row.fields.len() > 1 {
            return Ok(false);
        }
        are_nodes &= collector
            .find(row.get(0))
            .is_some_and(|node| !std::mem::replace(&mut seen[node as usize], true));
    }
    Ok(!are_nodes || (row.end > 0 && !seen.contains(&false)))
}

pub(super) fn read_labels(
    source: &Source,
    dialect: &Dialect,
    collector: &mut Collector,
) -> Result<()> {
    let (mut rows, mut row, mut labels) = (Rows::all(source, dialect), Row::default(), Vec::new());
    while rows.read(&mut row)? {
        labels.push(row.get(0).to_owned());
    }
    // R and pandas write a heading above the column. Over numbers, it is known for one.
    let is_heading = |first: &String| match labels.get(1).and_then(|second| number(second)) {
        Some(_) => number(first).is_none(),
        None => labels.len() == collector.node_count + 1 && !labels[1..].contains(first),
    };
    let labels = &labels[usize::from(labels.first().is_some_and(is_heading))..];
    if labels.len() != collector.node_count {
        let cause = format!(
            "it has a label on each of {}, for a network of {}",
            counted(labels.len(), "line"),
            counted(collector.node_count, "node")
        );
        return Err(
            source.error(cause, "give a line for each node, or lines of a node and its community")
        );
    }
    for (node, label) in nodes_in_order(source, collector)?.into_iter().zip(labels) {
        // numpy writes whole numbers as 1.000000000000000000e+00.
        let plain = number(label).filter(|_| label.contains("e+")).map(|value| value.to_string());
        collector.add(node, plain.as_ref().unwrap_or(label), Membership::new(0, 1.0));
    }
    Ok(())
}
