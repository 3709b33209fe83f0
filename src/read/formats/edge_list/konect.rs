//! What the first line of a KONECT file declares, after the KONECT handbook.

use crate::read::source::Source;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sides {
    Undirected,
    Directed,
    /// The two columns number different nodes.
    Two,
}

#[derive(Clone, Copy)]
pub(super) struct Konect {
    pub sides: Sides,
    /// Whether a repeated pair is several edges.
    pub multigraph: bool,
    /// Whether the third column adds and removes edges.
    pub changes: bool,
}

impl Konect {
    pub fn of(source: &Source) -> Option<Self> {
        let line = source.all_lines().next()?.1.strip_prefix('%')?;
        let mut words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let sides = match words.next()? {
            "sym" => Sides::Undirected,
            "asym" => Sides::Directed,
            "bip" => Sides::Two,
            _ => return None,
        };
        let kind = words.next()?;
        let multigraph = match kind {
            "positive" | "multisigned" | "multiweighted" | "multiposweighted" | "multirating" => {
                true
            }
            "unweighted" | "posweighted" | "signed" | "weighted" | "rating" | "temporal"
            | "dynamic" => false,
            _ => return None,
        };
        Some(Self { sides, multigraph, changes: kind == "dynamic" })
    }
}
