//! Finds communities in networks and says how sure it is.
//!
//! Data flows one way: [`read`] makes a [`Network`], a method of [`methods`] makes a [`Cover`] of
//! it, [`scores`] and [`analysis`] judge that, and [`write`](mod@write) reports it.
//!
//! A petgraph graph goes in, and a [`Cover`] comes out:
//!
//! ```
//! use petgraph::graph::UnGraph;
//! use uncnet::{Options, Run, detect, network::Graph};
//!
//! let bowtie = UnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (0, 2), (2, 3), (3, 4), (2, 4)]);
//! let network = Graph::from_petgraph(&bowtie, |_| 1.0).into();
//! let cover = detect(&network, &Options::default(), Run::default())?.cover;
//! assert_eq!((cover.community_count(), cover.members_of(2).len()), (2, 2));
//! # Ok::<(), uncnet::Error>(())
//! ```
//!
//! Or a file, with any method:
//!
//! ```
//! use uncnet::{Options, Run, detect, methods::Method, read};
//!
//! let input = read::network("datasets/karate.txt".as_ref(), &read::ReadOptions::default())?;
//! let found = detect(&input.network, &Options::new(Method::named("osfcm")?), Run::default())?;
//! assert_eq!(found.cover.community_count(), 2);
//! # Ok::<(), uncnet::Error>(())
//! ```

#![warn(missing_docs)]

pub mod analysis;
pub mod cover;
pub mod datasets;
mod error;
pub mod generate;
mod layout;
pub mod methods;
pub mod network;
mod parameters;
pub mod read;
mod run;
pub mod scores;
mod stages;
pub mod sweep;
#[cfg(test)]
mod testing;
pub mod vectors;
pub mod write;

pub use cover::Cover;
pub use error::{Error, Result, printable};
pub use methods::{Detection, Options, detect};
pub use network::Network;
pub use parameters::{Parameter, Settings};
pub use run::{DEFAULT_SEED, Progress, Run};

/// The version of the JSON result format.
pub const RESULT_SCHEMA: u64 = 1;
