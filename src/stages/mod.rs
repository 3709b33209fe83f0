//! Tuned kernels, each written once, that the methods are composed from.

pub(crate) mod betweenness;
pub(crate) mod cmeans;
pub(crate) mod components;
pub(crate) mod consensus;
pub(crate) mod contract;
pub(crate) mod descent;
pub(crate) mod diffusion;
pub(crate) mod finish;
pub(crate) mod information;
pub(crate) mod locality;
pub(crate) mod modularity;
pub(crate) mod peaks;
pub(crate) mod points;
pub(crate) mod scale;
pub(crate) mod sets;
pub(crate) mod similarity;
pub(crate) mod tally;
pub(crate) mod votes;
