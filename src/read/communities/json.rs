//! uncnet's own results in JSON.

use std::borrow::Cow;

use serde::Deserialize;

use super::Collector;
use crate::RESULT_SCHEMA;
use crate::cover::{Membership, Region};
use crate::error::{Error, Result};
use crate::network::Network;
use crate::read::source::Source;

#[derive(Deserialize)]
struct Versioned {
    schema: u64,
}

#[derive(Deserialize)]
struct Saved<'a> {
    schema: u64,
    #[serde(default)]
    input: serde_json::Value,
    #[serde(borrow)]
    memberships: Vec<SavedRow<'a>>,
    #[serde(borrow, default)]
    nodes: Vec<SavedNode<'a>>,
    #[serde(default)]
    levels: Vec<SavedLevel>,
}

#[derive(Deserialize)]
struct SavedLevel {
    level: Option<u32>,
    #[serde(default)]
    chosen: bool,
}

#[derive(Deserialize)]
struct SavedNode<'a> {
    #[serde(borrow)]
    node: Cow<'a, str>,
    bridgeness: Option<f64>,
}

#[derive(Deserialize)]
struct SavedRow<'a> {
    #[serde(borrow)]
    node: Cow<'a, str>,
    community: u32,
    membership: f32,
    confidence: Option<f32>,
    region: Region,
    level: Option<u32>,
    #[serde(borrow)]
    step: Option<Cow<'a, str>>,
}

pub(super) fn read(
    source: &Source,
    network: &Network,
    collector: &mut Collector,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let too_new = |schema| {
        source.error(
            format!("it has schema {schema}, and this uncnet reads up to {RESULT_SCHEMA}"),
            "upgrade uncnet",
        )
    };
    let saved: Saved = serde_json::from_str(source.text()).map_err(|error| {
        match serde_json::from_str(source.text()) {
            Ok(Versioned { schema }) if schema > RESULT_SCHEMA => too_new(schema),
            _ => Error::Input {
                file: source.name().to_owned(),
                line: Some(error.line()),
                cause: format!("this is not an uncnet result: {error}"),
                help:
                    "give a file written by uncnet detect, or lines of a node and its communities"
                        .to_owned(),
            },
        }
    })?;
    if saved.schema > RESULT_SCHEMA {
        return Err(too_new(saved.schema));
    }
    if saved.memberships.windows(2).any(|rows| rows[0].step != rows[1].step) {
        return Err(super::several_steps(source, "step"));
    }
    if saved.memberships.windows(2).any(|rows| rows[0].level.is_some() != rows[1].level.is_some()) {
        return Err(source
            .error("some memberships have a level and some have none", "write the result again"));
    }
    collector.chosen = saved.levels.iter().find(|level| level.chosen).and_then(|level| level.level);
    if saved.input["fingerprint"]
        .as_str()
        .is_some_and(|fingerprint| fingerprint != network.fingerprint())
    {
        warnings.push(format!(
            "{} was found in another network, or in this one read with other options",
            source.name()
        ));
    }
    let known = saved
        .nodes
        .iter()
        .filter_map(|row| Some((collector.finder.find(&row.node)?, row.bridgeness?)));
    collector.bridgeness = known.collect();
    let mut digits = itoa::Buffer::new();
    for row in saved.memberships {
        if [Some(row.membership), row.confidence]
            .into_iter()
            .flatten()
            .any(|value| !(0.0..=1.0).contains(&value))
        {
            return Err(source.error(
                "a membership or confidence is not between 0 and 1",
                "write the result again",
            ));
        }
        row.level.map_or(Ok(()), |level| collector.enter_level(level, source))?;
        // JSON has no guarding apostrophes.
        if let Some(node) = collector.finder.find(&row.node).or_else(|| collector.node(&row.node)) {
            let entry = Membership {
                community: 0,
                share: row.membership,
                confidence: row.confidence,
                member: row.region != Region::Outside,
                doubtful: row.region == Region::Boundary,
            };
            collector.add(node, digits.format(row.community), entry);
        }
    }
    Ok(())
}
