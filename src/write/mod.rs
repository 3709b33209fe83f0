//! From results to JSON, CSV, readable text and pictures, and from those to files.

mod assessment;
mod chart;
mod csv;
mod evolution;
mod file;
mod folder;
mod generated;
mod json;
pub mod laboratory;
mod listing;
mod members;
mod pictures;
mod rough;
mod rows;
pub mod text;

use std::io::{self, Write};
use std::sync::OnceLock;

use rayon::prelude::*;
use serde::Serialize;

pub use assessment::{LevelScores, ScoreReport};
pub use chart::Chart;
pub use evolution::EvolutionReport;
pub use file::{OutputFile, Staged, discard_staged};
pub use folder::{OutputFolder, would_be_lost};
pub use listing::Listing;
pub use pictures::{PAGE_START, Picture, Subject};
pub use rough::RoughReport;

use crate::cover::{Cover, Membership, Region};
use crate::methods::Detection;
use crate::network::Network;
use crate::scores::Scores;

/// A detection with all that is reported of it.
pub struct Report<'a> {
    /// The network.
    pub network: &'a Network,
    /// What was found in it.
    pub detection: &'a Detection,
    /// The truth to score it against, if any.
    pub truth: Option<&'a Cover>,
    /// Filled in when first needed, which CSV alone never does.
    pub scores: OnceLock<Scores>,
    /// Whether near misses are listed too.
    pub candidates: bool,
    /// Whether CSV leaves names that look like formulas as they are.
    pub raw_names: bool,
}

/// Writes any value as indented JSON on lines of its own.
///
/// # Errors
/// If writing fails.
pub fn json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

/// Formats what `format` has for each node in parallel, and writes it in order.
fn by_node(
    out: &mut dyn Write,
    node_count: usize,
    format: impl Fn(&mut Vec<u8>, u32) + Sync,
) -> io::Result<()> {
    const NODES_PER_TASK: usize = 2048;
    let firsts: Vec<u32> = (0..node_count as u32).step_by(NODES_PER_TASK).collect();
    let task = |&first: &u32| {
        let mut bytes = Vec::new();
        (first..node_count as u32).take(NODES_PER_TASK).for_each(|node| format(&mut bytes, node));
        bytes
    };
    firsts.chunks(32).try_for_each(|wave| {
        wave.par_iter()
            .map(task)
            .collect::<Vec<_>>()
            .iter()
            .try_for_each(|bytes| out.write_all(bytes))
    })
}

impl Report<'_> {
    /// How good the detection is.
    pub fn scores(&self) -> &Scores {
        self.scores
            .get_or_init(|| Scores::new(&self.network.graph, &self.detection.cover, self.truth))
    }

    /// The result laid out, under the name `title`.
    pub fn picture<'a>(&'a self, title: &'a str) -> Picture<'a> {
        let Detection { cover, profiles, warnings, seed, .. } = self.detection;
        let labels = (0..cover.community_count()).map(|community| community.to_string()).collect();
        let subject = Subject {
            network: self.network,
            cover,
            labels,
            profiles,
            truth: self.truth,
            title,
            headline: self.headline(),
            warnings,
        };
        Picture::new(subject, crate::Run::new(*seed))
    }

    fn write_rows(
        &self,
        out: &mut dyn Write,
        format: impl Fn(&mut Vec<u8>, MembershipRow) + Sync,
    ) -> io::Result<()> {
        let cover = &self.detection.cover;
        by_node(out, cover.node_count(), |bytes, node| {
            let entries =
                if self.candidates { cover.candidates(node) } else { cover.members_of(node) };
            for (rank, entry) in entries.iter().enumerate() {
                let row = MembershipRow::new(self.network.names.get(node), cover, node, entry);
                format(bytes, MembershipRow { is_first: node == 0 && rank == 0, ..row });
            }
        })
    }

    fn communities(&self) -> Vec<CommunityRow> {
        let cover = &self.detection.cover;
        let profile = |community: u32| {
            let profiles = self.detection.profiles.iter();
            profiles
                .map(|profile| {
                    (profile.name.to_owned(), profile.values[community as usize].clone())
                })
                .collect()
        };
        let mut rows: Vec<_> = (0..cover.community_count() as u32)
            .map(|community| CommunityRow {
                community,
                size: 0,
                core: 0,
                boundary: 0,
                profile: profile(community),
            })
            .collect();
        for node in cover.nodes() {
            for entry in cover.members_of(node) {
                let row = &mut rows[entry.community as usize];
                row.size += 1;
                row.core += usize::from(cover.region(node, entry) == Region::Core);
                row.boundary = row.size - row.core;
            }
        }
        rows
    }
}

#[derive(Serialize)]
struct MembershipRow<'a> {
    node: &'a str,
    community: u32,
    membership: f32,
    confidence: Option<f32>,
    region: Region,
    #[serde(skip)]
    is_first: bool,
}

impl<'a> MembershipRow<'a> {
    fn new(name: &'a str, cover: &Cover, node: u32, entry: &Membership) -> Self {
        let &Membership { community, share, confidence, .. } = entry;
        Self {
            node: name,
            community,
            membership: share,
            confidence,
            region: cover.region(node, entry),
            is_first: false,
        }
    }
}

#[derive(Serialize)]
struct CommunityRow {
    community: u32,
    size: usize,
    core: usize,
    boundary: usize,
    #[serde(flatten)]
    profile: serde_json::Map<String, serde_json::Value>,
}
