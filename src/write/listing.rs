//! A result that is one list of records under a few facts.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::Value;

use super::{json, rows};
use crate::network::Network;

/// What stands above a list.
pub struct Listing<'a> {
    /// The network that it is of.
    pub network: &'a Network,
    /// The line above the table.
    pub headline: String,
    /// The fields above the list in JSON.
    pub head: Value,
    /// The list's name there.
    pub name: &'static str,
    /// The header of a CSV file without rows.
    pub columns: &'static [&'static str],
    /// The most rows in the table.
    pub most_shown: usize,
}

impl<'a> Listing<'a> {
    /// A list that is never empty, and is shown whole.
    pub fn new(network: &'a Network, headline: String, head: Value, name: &'static str) -> Self {
        Self { network, headline, head, name, columns: &[], most_shown: usize::MAX }
    }

    /// Writes the facts and the list.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_json(
        &self,
        out: &mut dyn Write,
        records: impl Iterator<Item = impl Serialize>,
    ) -> io::Result<()> {
        json::with_rows(out, &json::document(self.network, self.head.clone()), self.name, records)
    }

    /// Writes the list alone.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_csv(
        &self,
        out: &mut dyn Write,
        records: impl Iterator<Item = impl Serialize>,
    ) -> io::Result<()> {
        rows::csv(out, self.columns, records)
    }

    /// Writes the headline and the first rows.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_table(
        &self,
        out: &mut dyn Write,
        mut records: impl Iterator<Item = impl Serialize>,
    ) -> io::Result<()> {
        writeln!(out, "{}\n", self.headline)?;
        rows::table(out, records.by_ref().take(self.most_shown))?;
        match records.count() {
            0 => Ok(()),
            more => writeln!(out, "and {more} more; -o FILE.csv writes them all"),
        }
    }
}
