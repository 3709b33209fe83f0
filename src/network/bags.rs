//! A list of terms for each node: its topics, or the words of its text.

/// Lists of terms by node, over one vocabulary.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bags {
    /// The terms, by number.
    pub vocabulary: Vec<String>,
    ends: Vec<usize>,
    terms: Vec<u32>,
}

impl Bags {
    /// The bags with these numbers of terms, node by node.
    pub fn new<B: IntoIterator<Item = u32>>(
        vocabulary: Vec<String>,
        bags: impl Iterator<Item = B>,
    ) -> Self {
        let (mut ends, mut terms) = (Vec::new(), Vec::new());
        for bag in bags {
            terms.extend(bag);
            ends.push(terms.len());
        }
        Self { vocabulary, ends, terms }
    }

    /// The terms of `node`.
    #[inline]
    pub fn of(&self, node: u32) -> &[u32] {
        let start = node.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.terms[start..self.ends[node as usize]]
    }

    /// The bags of `nodes` alone, in that order.
    pub(super) fn of_nodes(&self, nodes: &[u32]) -> Self {
        Self::new(self.vocabulary.clone(), nodes.iter().map(|&node| self.of(node).iter().copied()))
    }
}
