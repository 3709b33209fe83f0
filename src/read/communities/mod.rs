//! Communities as input: a truth, or any tool's result.

mod json;
mod lists;
mod pajek;
mod table;

use std::collections::HashMap;

pub use lists::ListLayout;

use super::account::near_twins;
use super::attributes::composed;
use super::source::Source;
use super::table::{Dialect, Rows, TableOptions};
use crate::cover::{Cover, Groups, Membership};
use crate::error::{Error, Result, counted, quote};
use crate::network::{Finder, Network, canonical_key};

/// Communities of a network's nodes, as a file gave them. Nodes may be left unlabelled.
#[derive(Clone, Debug)]
pub struct Communities {
    /// The memberships.
    pub cover: Cover,
    /// What the file calls each community.
    pub labels: Vec<String>,
    /// The bridgeness that the file gives for a node. It rests on candidates that the file may not list.
    pub bridgeness: HashMap<u32, f64>,
    /// How the file was read, in a line.
    pub account: String,
    /// What the user should know.
    pub warnings: Vec<String>,
}

impl Communities {
    /// What the file calls `community`, as a number if it is one.
    pub fn label(&self, community: u32) -> serde_json::Value {
        let label = self.labels[community as usize].as_str();
        label
            .parse::<u32>()
            .ok()
            .filter(|number| number.to_string() == label)
            .map_or(label.into(), Into::into)
    }
}

/// Reads communities of `network`: uncnet's CSV or JSON, a table with a header, a Pajek or Infomap
/// `.clu` file, or lines with a node or a community each, which `layout` tells apart if content cannot.
///
/// # Errors
/// If the file is faulty or ambiguous, or most of its names are not in the network.
pub fn communities(
    source: &Source,
    network: &Network,
    layout: Option<ListLayout>,
) -> Result<Communities> {
    let mut collector = Collector::new(network);
    let mut warnings = Vec::new();
    let form = if source.text().trim_start().starts_with('{') {
        json::read(source, network, &mut collector, &mut warnings)?;
        "an uncnet result"
    } else if let Some(header) = pajek::header(source) {
        pajek::read(source, header, &mut collector)?;
        "a Pajek partition"
    } else {
        let mut dialect = Dialect::sniff(source, &TableOptions::default());
        // A hashtag is no comment where it is a node.
        dialect.comment.retain(|mark| !network.names.iter().any(|name| name.starts_with(mark)));
        let sample = Rows::sample(source, &dialect)?;
        match table::Header::find(source, &sample, &collector.finder)?
            .filter(|_| layout != Some(ListLayout::Communities))
        {
            Some(header) => {
                header.read(source, &dialect, &mut collector)?;
                "a table of nodes and communities"
            }
            None => lists::read(source, &dialect, layout, &mut collector)?,
        }
    };
    let strangers = collector.strangers.len();
    let example = collector
        .strangers
        .iter()
        .min()
        .map(|name| format!(", such as {}", quote(name)))
        .unwrap_or_default();
    let mut found = collector.finish(&format!("{} as {form}", source.name()));
    let labelled =
        found.cover.nodes().filter(|&node| found.cover.strongest(node).is_some()).count();
    if labelled == 0 || strangers > labelled {
        let cause = format!(
            "{strangers} of its {} are not in the network{example}",
            counted(strangers + labelled, "name")
        );
        let cause =
            if strangers == 0 { "it puts no node in a community".to_owned() } else { cause };
        return Err(source.error(
            cause,
            "check that it belongs to this network, and that both name their nodes alike",
        ));
    }
    if strangers > 0 {
        warnings.push(format!(
            "{} of {} not in the network{example}",
            counted(strangers, "name"),
            source.name()
        ));
    }
    found.warnings.extend(warnings);
    Ok(found)
}

/// The communities that the values of an attribute make. `a/b` and `a|b` are two of them.
///
/// # Errors
/// If the network has no such attribute, or no node has a value.
pub fn communities_of_attribute(network: &Network, name: &str) -> Result<Communities> {
    let attribute = network.required_attribute(name)?;
    let values: Vec<Option<String>> =
        (0..network.names.len() as u32).map(|node| attribute.label(node)).collect();
    let whole: std::collections::HashSet<&str> =
        values.iter().flatten().map(String::as_str).collect();
    if whole.is_empty() {
        return Err(Error::request(
            format!("no node has a value for {}", quote(name)),
            "choose another attribute",
        ));
    }
    let mut collector = Collector::new(network);
    for (node, value) in
        (0..).zip(&values).filter_map(|(node, value)| Some((node, value.as_deref()?)))
    {
        // The marks separate labels only where each part is a label elsewhere.
        let several = value.split(['/', '|', ';']).all(|part| whole.contains(part.trim()));
        value
            .split(|mark| several && "/|;".contains(mark))
            .for_each(|label| collector.add(node, label.trim(), Membership::new(0, 1.0)));
    }
    Ok(collector.finish(&format!("the attribute {}", attribute.name)))
}

/// Gathers memberships, whatever the format.
struct Collector<'a> {
    finder: Finder<'a>,
    node_count: usize,
    labels: HashMap<String, u32, foldhash::fast::RandomState>,
    entries: Vec<(u32, Membership)>,
    strangers: std::collections::HashSet<String>,
    bridgeness: HashMap<u32, f64>,
}

impl<'a> Collector<'a> {
    fn new(network: &'a Network) -> Self {
        let (labels, entries, strangers, bridgeness) = Default::default();
        Self {
            finder: network.finder(),
            node_count: network.names.len(),
            labels,
            entries,
            strangers,
            bridgeness,
        }
    }

    /// The node called `name`. Names that the network lacks are remembered.
    fn node(&mut self, name: &str) -> Option<u32> {
        let node = self.finder.find(name);
        if node.is_none() && !self.strangers.contains(name) {
            self.strangers.insert(name.to_owned());
        }
        node
    }

    fn add(&mut self, node: u32, label: &str, entry: Membership) {
        let label = &*composed(label);
        let community = self.labels.get(label).copied().unwrap_or_else(|| {
            self.labels.insert(label.to_owned(), self.labels.len() as u32);
            self.labels.len() as u32 - 1
        });
        self.entries.push((node, Membership { community, ..entry }));
    }

    fn finish(self, what: &str) -> Communities {
        let mut labels: Vec<(String, u32)> = self.labels.into_iter().collect();
        labels.sort_by(|a, b| canonical_key(&a.0).cmp(&canonical_key(&b.0)));
        let mut numbers = vec![0; labels.len()];
        labels.iter().zip(0..).for_each(|(label, number)| numbers[label.1 as usize] = number);
        let by_node =
            Groups::new(self.node_count, self.entries.iter().map(|entry| entry.0).zip(0..));
        let cover = Cover::build(
            self.node_count,
            || (),
            |(), node, row| {
                let entries = by_node.of(node).iter().map(|&index| self.entries[index as usize].1);
                row.extend(entries.map(|entry| Membership {
                    community: numbers[entry.community as usize],
                    ..entry
                }));
                if row.len() > 1 {
                    // Of equal shares the first listed is the strongest, as in uncnet's own results.
                    let mut seen = std::collections::HashSet::new();
                    row.retain(|entry| seen.insert(entry.community));
                }
            },
        );
        let labelled = cover.nodes().filter(|&node| cover.strongest(node).is_some()).count();
        let account = format!(
            "read {what}: {} for {}",
            counted(labels.len(), "community"),
            counted(labelled, "node")
        );
        let warnings =
            Vec::from_iter(near_twins(labels.iter().map(|label| label.0.as_str()), labels.len()));
        Communities {
            cover,
            labels: labels.into_iter().map(|label| label.0).collect(),
            bridgeness: self.bridgeness,
            account,
            warnings,
        }
    }
}
