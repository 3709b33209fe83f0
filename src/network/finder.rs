//! Finding the node that another file means.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::Network;

/// Looks nodes up by name and, where the network's file gave them ids beside their names, by id.
pub(crate) struct Finder<'a> {
    network: &'a Network,
    ids: OnceLock<HashMap<String, u32>>,
}

impl<'a> Finder<'a> {
    pub(super) fn new(network: &'a Network) -> Self {
        Self { network, ids: OnceLock::new() }
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        let names = &self.network.names;
        // Where names are numbers too, an id could be taken for another node's name. Numbers sort first.
        let by_id =
            || self.ids().get(name).copied().filter(|_| !super::is_whole_number(names.get(0)));
        // pandas writes whole numbers so, in a column that has a gap.
        let as_whole =
            || self.find(name.strip_suffix(".0").filter(|whole| super::is_whole_number(whole))?);
        names.find(name).or_else(by_id).or_else(as_whole)
    }

    /// The node with the number `id` in its file.
    pub fn find_id(&self, id: &str) -> Option<u32> {
        if self.ids().is_empty() {
            self.network.names.find(id)
        } else {
            self.ids().get(id).copied()
        }
    }

    /// The nodes by their numbers in their file, if those count up from 0 or 1 without a gap.
    pub fn vertices(&self) -> Option<Vec<u32>> {
        let (first, mut digits) = (usize::from(self.find_id("0").is_none()), itoa::Buffer::new());
        (first..).take(self.network.names.len()).map(|id| self.find_id(digits.format(id))).collect()
    }

    /// The likely cause, if a file that names `nodes` and `strangers` would name only nodes were
    /// all its numbers one more, or one less.
    pub fn shift<'s>(
        &self,
        nodes: impl Iterator<Item = u32> + Clone,
        strangers: impl Iterator<Item = &'s String> + Clone,
    ) -> Option<String> {
        let ids = self.network.attribute(super::ID_ATTRIBUTE);
        let number = |node: u32| {
            self.network
                .names
                .get(node)
                .parse::<i64>()
                .ok()
                .or_else(|| ids?.label(node)?.parse().ok())
        };
        strangers.clone().next()?;
        let numbers = strangers.map(|name| name.parse().ok()).chain(nodes.map(number));
        let fits = |step: i64| {
            let shifted = |number: Option<i64>| self.find(&number?.checked_add(step)?.to_string());
            numbers.clone().all(|number| shifted(number).is_some())
        };
        let (_, how) = [(1, "less"), (-1, "more")].into_iter().find(|way| fits(way.0))?;
        Some(format!(
            "its numbers seem shifted, each one {how} than the network's: one file may count from 0 and the other from 1"
        ))
    }

    fn ids(&self) -> &HashMap<String, u32> {
        self.ids.get_or_init(|| {
            let Some(ids) = self.network.attribute(super::ID_ATTRIBUTE) else {
                return HashMap::new();
            };
            (0..self.network.names.len() as u32)
                .filter_map(|node| Some((ids.label(node)?, node)))
                .collect()
        })
    }
}
