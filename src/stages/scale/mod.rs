//! The choice of scale, and the levels around it.
//!
//! Replicas of the graph with perturbed weights each descend a ladder of resolutions, and the scale
//! is the rung that they agree on best (`survey`). `pieces` first sets aside what would upset that,
//! `top_down` proposes what merging cannot find, `unequal` mends what no one resolution suits, and
//! `structure` says whether there is anything to find. `count` meets a given number of communities.

mod count;
mod description;
mod fragments;
mod levels;
mod pieces;
mod replica;
mod structure;
mod survey;
mod top_down;
mod unequal;
mod weights;

pub(crate) use count::with_count;
pub(crate) use description::{Describer, ln_choose, log_ratio};
pub(crate) use fragments::without_fragments;
pub(crate) use levels::{Hierarchy, Rung};
pub(crate) use pieces::Pieces;
pub(crate) use replica::{first_resolution, halving, resolutions};
pub use structure::Structure;
pub(crate) use survey::Survey;
pub(crate) use weights::tempered;

/// How fine the communities should be.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Scale {
    /// The level that comes back most surely when the weights are perturbed.
    #[default]
    Auto,
    /// Modularity's resolution γ: higher gives more communities.
    Resolution(f64),
    /// Exactly this many communities.
    Count(usize),
}
