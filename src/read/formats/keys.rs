//! The attributes that GraphML and GEXF declare once and then refer to by id.

use std::collections::HashMap;

use super::declared::Declared;
use super::weights::Key;
use crate::error::Result;
use crate::read::limits;
use crate::read::source::Source;

/// The declarations for nodes, or those for edges.
#[derive(Default)]
pub(super) struct Keys {
    names: HashMap<String, String>,
    /// Ids with their default values.
    defaults: Vec<(String, String)>,
}

impl Keys {
    pub fn declare(
        &mut self,
        id: &str,
        name: &str,
        default: Option<&str>,
        source: &Source,
        offset: usize,
    ) -> Result<()> {
        if self.names.len().max(self.defaults.len()) == limits::ATTRIBUTES {
            return Err(source.error_at(
                offset,
                format!("it declares more than the limit of {} attributes", limits::ATTRIBUTES),
                "leave some out",
            ));
        }
        let name = if name.is_empty() { id } else { name };
        self.names.insert(id.to_owned(), name.to_owned());
        self.defaults.extend(default.map(|default| (id.to_owned(), default.trim().to_owned())));
        Ok(())
    }

    /// An undeclared attribute goes by its id.
    pub fn key<'a>(&'a self, id: &'a str) -> Key<'a> {
        Key { name: self.names.get(id).map_or(id, String::as_str), id }
    }
}

/// Hands the default values to the builder.
pub(super) fn apply_defaults(nodes: &Keys, edges: &Keys, declared: &mut Declared) {
    for (id, value) in &nodes.defaults {
        declared.records.cells.set_default(nodes.key(id).name, value.clone());
    }
    edges
        .defaults
        .iter()
        .for_each(|(id, value)| declared.weights.set_default(edges.key(id), value));
}
