//! The sizes beyond which input is refused.

/// Nodes in a network.
pub const NODES: usize = 1_000_000_000;
/// Nodes in a format that numbers them: Pajek, Matrix Market and METIS.
pub const NUMBERED_NODES: usize = 99_999_999;
/// Nodes that a header may declare, beyond one for each byte of its file.
pub const UNLISTED_NODES: usize = 5_000_000;
/// Bytes in one line of a table.
pub const LINE_BYTES: usize = 64 << 20;
/// Bytes in a node's name.
pub const NAME_BYTES: usize = 64 << 10;
/// Levels of brackets or elements within each other.
pub const NESTING: usize = 100;
/// Levels of a hierarchy of communities.
pub const LEVELS: usize = 100;
/// Node attributes.
pub const ATTRIBUTES: usize = 10_000;
/// Nodes times attributes, beyond one for each byte of the file.
pub const SPARE_ATTRIBUTE_CELLS: usize = 50_000_000;
/// Layers, or windows of time.
pub const LAYERS: usize = 100_000;
/// Edges in all windows together, where an edge lasts until it is removed.
pub const LASTING_EDGES: usize = 100_000_000;
/// Bytes that a compressed file may always unpack to.
pub const UNPACKED_BYTES: u64 = 256 << 20;
/// Beyond that, how many times its own size it may unpack to.
pub const UNPACKED_RATIO: u64 = 500;
