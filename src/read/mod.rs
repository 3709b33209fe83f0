//! From files to a [`Network`], or to communities of one.
//!
//! Every guess about a file is reported in its [`Account`], and an option overrules it. Where a
//! file can be read two ways, reading stops and names that option.

mod account;
mod attributes;
mod builder;
mod communities;
mod formats;
mod interner;
pub mod limits;
mod numbering;
mod records;
mod source;
mod table;
mod time;

use std::path::Path;

pub use account::Account;
pub(crate) use communities::BY_NAME_ORDER;
pub use communities::{
    Communities, Level, ListLayout, communities, communities_at, communities_of_attribute,
};
pub use formats::{Columns, FORMATS, Format};
pub use source::Source;
pub use table::{Decimal, Delimiter, TableOptions};
pub use time::Window;

use crate::error::{Error, Result, counted};
use crate::network::{Bags, Network, Repeats};

/// What the user says of a network file; the rest is found from its content.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The file's format.
    pub format: Option<&'static Format>,
    /// Delimiter, comments, header and decimal mark of a table.
    pub table: TableOptions,
    /// What the columns of an edge list mean.
    pub columns: Option<Columns>,
    /// Whether edges have a direction, whatever the format says.
    pub directed: Option<bool>,
    /// Whether to drop the weights.
    pub unweighted: bool,
    /// What becomes of repeated pairs.
    pub repeats: Repeats,
    /// How to cut a temporal network.
    pub window: Option<Window>,
    /// Without a window, whether to make each time a window of its own, if there are few.
    pub each_time: bool,
}

impl ReadOptions {
    /// Whether the user speaks of columns or delimiters, which rules out formats without them.
    fn describes_edge_list(&self) -> bool {
        self.columns.is_some() || self.table.delimiter.is_some() || self.table.header.is_some()
    }
}

/// A network, and how it was read.
#[derive(Clone, Debug)]
pub struct Input {
    /// The network.
    pub network: Network,
    /// The guesses made, and what was merged or skipped.
    pub account: Account,
}

/// Reads the network in a file, or on standard input for `-`.
///
/// # Errors
/// If the file cannot be read, is faulty, or is ambiguous.
pub fn network(path: &Path, options: &ReadOptions) -> Result<Input> {
    network_from(vec![Source::open(path)?], options)
}

/// Reads one network from `sources`. If there are several, each is a layer, and nodes are matched by name.
///
/// # Errors
/// If there is no source, or one is faulty or ambiguous.
pub fn network_from(sources: Vec<Source>, options: &ReadOptions) -> Result<Input> {
    let mut account = Account::new(&sources)?;
    let (mut pieces, mut doubts, mut kinds) = (Vec::new(), Vec::new(), Vec::new());
    let (layered, bytes) =
        (sources.len() > 1, sources.iter().map(|source| source.text().len()).sum());
    for source in sources {
        let format = options.format.map_or_else(|| Format::of(&source, options), Ok)?;
        let mut parsed = (format.parse)(&source, options)?;
        if parsed.symmetric && options.directed == Some(true) {
            parsed.pieces.iter_mut().for_each(|piece| piece.mirror(0..piece.edges.pairs.len()));
        }
        account.add(&source, format, &parsed);
        for piece in parsed.pieces.iter_mut().filter(|piece| layered && piece.layers.is_empty()) {
            piece.set_layer(source.name());
        }
        // The text is the largest thing in memory, so what may be needed of it is taken now.
        let lines = source.lines_at(parsed.doubts.iter().map(|doubt| doubt.offset));
        doubts.extend(
            parsed
                .doubts
                .into_iter()
                .zip(lines)
                .map(|(doubt, line)| (source.name().to_owned(), line, doubt)),
        );
        kinds.push((options.directed.unwrap_or(parsed.directed), parsed.dates));
        pieces.append(&mut parsed.pieces);
    }
    let (directed, dates) = kinds[0];
    let whole = builder::Whole { file: &account.file, bytes, directed, dates };
    if kinds.iter().any(|kind| kind.0 != directed) {
        return Err(whole.error(
            "some layers are directed and some are not".into(),
            "pass --directed or --undirected",
        ));
    }
    let (network, merged) = builder::build(pieces, &whole, options, &mut account.notes)?;
    if let Some((file, line, doubt)) =
        doubts.into_iter().find(|(_, _, doubt)| (doubt.is_wrong)(&network, &merged))
    {
        return Err(Error::Input { file, line: Some(line), cause: doubt.cause, help: doubt.help });
    }
    if network.names.is_empty() {
        return Err(whole.error(
            "it has no nodes".into(),
            "check that the export or download finished; an edge list has two names on a line",
        ));
    }
    account.close(&network, merged, options);
    Ok(Input { network, account })
}

/// Reads an edge list as pairs of `network`'s nodes, each once and in the order of their names.
///
/// # Errors
/// If the file is faulty, or names a node that the network lacks.
pub fn pairs(source: Source, network: &Network) -> Result<Vec<[u32; 2]>> {
    let listed = network_from(
        vec![source],
        &ReadOptions { directed: Some(true), ..ReadOptions::default() },
    )?
    .network;
    let nodes = listed.names.iter().map(|name| network.node(name)).collect::<Result<Vec<_>>>()?;
    Ok(listed.graph.edges().map(|(u, v, _)| [nodes[u as usize], nodes[v as usize]]).collect())
}

impl Input {
    /// Adds the topics that nodes follow, from lines of a node and one or more topics.
    ///
    /// # Errors
    /// If the file is faulty, or most of its names are not in the network.
    pub fn add_topics(&mut self, source: &Source) -> Result<()> {
        self.bags(source, Some(ListLayout::Nodes), "topic")
            .map(|topics| self.network.topics = Some(topics))
    }

    /// Adds known classes to learn from, in any form that a truth can have. A node's first counts.
    ///
    /// # Errors
    /// As for topics.
    pub fn add_labels(&mut self, source: &Source) -> Result<()> {
        self.bags(source, None, "label").map(|labels| self.network.labels = Some(labels))
    }

    fn bags(&mut self, source: &Source, layout: Option<ListLayout>, noun: &str) -> Result<Bags> {
        let Communities { cover, labels, warnings, .. } =
            communities(source, &self.network, layout)?;
        let sorted = |node| {
            std::collections::BTreeSet::from_iter(
                cover.members_of(node).iter().map(|entry| entry.community),
            )
        };
        let followers = cover.nodes().filter(|&node| cover.strongest(node).is_some()).count();
        self.account.notes.push(format!(
            "{} for {} from {}",
            counted(labels.len(), noun),
            counted(followers, "node"),
            source.name()
        ));
        self.account.notes.extend(warnings);
        Ok(Bags::new(labels, cover.nodes().map(sorted)))
    }

    /// Adds node attributes from a table with a header and a row for each node.
    ///
    /// # Errors
    /// If the table is faulty, or most of its names are not in the network.
    pub fn add_attributes(&mut self, source: &Source) -> Result<()> {
        attributes::add_table(&mut self.network, source).map(|note| self.account.notes.push(note))
    }

    /// Adds the attribute `text` from lines of a node and its words.
    ///
    /// # Errors
    /// If a node has two lines, or most of the names are not in the network.
    pub fn add_text(&mut self, source: &Source) -> Result<()> {
        attributes::add_text(&mut self.network, source).map(|note| self.account.notes.push(note))
    }
}
