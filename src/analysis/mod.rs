//! Questions other than detection: what a network is like, why a node is where it is, how
//! communities change.

mod evolve;
mod explain;
mod summary;

pub use evolve::{Change, Event, EventKind, Evolution, EvolveOptions, Flow, Step, evolve};
pub use explain::{Explanation, Pull, Tie, explain};
pub use summary::{AttributeSummary, Clustering, Degrees, LayerSummary, Summary, TimeSummary};
