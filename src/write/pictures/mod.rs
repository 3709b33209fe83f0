//! Results to look at: a page, a figure, and files for Gephi and Cytoscape.

mod alluvial;
mod exchange;
mod figure;
mod labels;
mod markup;
mod page;

pub(super) use alluvial::alluvial;
pub use markup::PAGE_START;
pub(super) use markup::{page, table};

use crate::Run;
use crate::cover::Cover;
use crate::layout::{Layout, PLACED, distance};
use crate::methods::Profile;
use crate::network::Network;

/// Paul Tol's muted colours, which stay distinct under the common kinds of colour blindness.
const PALETTE: [&str; 9] = [
    "#332288", "#cc6677", "#44aa99", "#ddcc77", "#88ccee", "#882255", "#117733", "#aa4499",
    "#999933",
];
const NO_COMMUNITY: &str = "#bbbbbb";
/// A candidate with less of a node than this gets no slice of its pie.
const LEAST_SLICE: f32 = 0.1;

/// What a picture is of.
pub struct Subject<'a> {
    /// The network.
    pub network: &'a Network,
    /// Its communities.
    pub cover: &'a Cover,
    /// What each is called.
    pub labels: Vec<String>,
    /// What the method said of each.
    pub profiles: &'a [Profile],
    /// The truth to score them against, if any.
    pub truth: Option<&'a Cover>,
    /// The network's name.
    pub title: &'a str,
    /// What was found, in a line.
    pub headline: String,
    /// What the user should know.
    pub warnings: &'a [String],
}

/// Communities, laid out and coloured.
pub struct Picture<'a> {
    subject: Subject<'a>,
    layout: Layout,
    /// By community.
    colours: Vec<&'static str>,
}

impl<'a> Picture<'a> {
    /// Lays out `subject` from the seed of `run`.
    pub fn new(mut subject: Subject<'a>, run: Run) -> Self {
        let layout = Layout::new(&subject.network.graph, subject.cover, run);
        let mut colours = colours(&layout);
        if layout.discs.len() > subject.cover.community_count() {
            colours[subject.cover.community_count()] = NO_COMMUNITY;
            subject.labels.push("none".to_owned());
        }
        Self { subject, layout, colours }
    }

    /// The radius of a node's mark, which grows with its degree and stays under half the spacing.
    fn radius(&self, node: u32) -> f32 {
        let graph = &self.subject.network.graph;
        let mean = 2.0 * graph.edge_count() as f32 / graph.node_count() as f32;
        (0.22 + 0.07 * (graph.neighbours(node).len() as f32 / mean.max(1.0)).sqrt()).min(0.42)
    }
}

/// The largest communities have a colour each. A later one takes that which is furthest from it.
fn colours(layout: &Layout) -> Vec<&'static str> {
    let mut colours = vec![NO_COMMUNITY; layout.discs.len()];
    for (rank, &community) in layout.ranking.iter().enumerate() {
        let own = layout.discs[community as usize];
        let clearance = |colour: &&str| {
            let same = layout.ranking[..rank]
                .iter()
                .filter(|&&other| colours[other as usize] == *colour)
                .map(|&other| layout.discs[other as usize]);
            same.map(|other| distance(own.centre, other.centre) - other.radius)
                .fold(f32::MAX, f32::min)
        };
        let furthest = (PALETTE.len()..PLACED)
            .contains(&rank)
            .then(|| PALETTE.into_iter().max_by(|a, b| clearance(a).total_cmp(&clearance(b))));
        colours[community as usize] = furthest.flatten().unwrap_or(PALETTE[rank % PALETTE.len()]);
    }
    colours
}

/// The red, green and blue of `#rrggbb`.
fn channels(colour: &str) -> [u8; 3] {
    [1, 3, 5]
        .map(|at| u8::from_str_radix(&colour[at..at + 2], 16).expect("the palette is hexadecimal"))
}

/// Black or white, whichever reads better on `colour`.
fn ink_on(colour: &str) -> &'static str {
    let [red, green, blue] = channels(colour).map(u32::from);
    if 3 * red + 6 * green + blue > 1450 { "#111" } else { "#fff" }
}
