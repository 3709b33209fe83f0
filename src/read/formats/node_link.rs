//! Node-link JSON, as networkx, D3, Cytoscape.js and graphology write it.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::declared::Declared;
use crate::error::{Error, Result};
use crate::read::ReadOptions;
use crate::read::records::Parsed;
use crate::read::source::Source;

const HELP: &str = r#"it should read like {"nodes": [{"id": "a"}, …], "edges": [{"source": "a", "target": "b"}, …]}"#;

/// Nodes and edges stay text until their turn, which spares memory and keeps their places.
#[derive(Deserialize)]
struct Document<'a> {
    directed: Option<bool>,
    multigraph: Option<bool>,
    /// graphology's `type` and `multi`.
    #[serde(default)]
    options: Value,
    #[serde(borrow)]
    nodes: Option<Vec<&'a RawValue>>,
    #[serde(borrow, alias = "links")]
    edges: Option<Vec<&'a RawValue>>,
    /// Cytoscape.js has both lists in here.
    #[serde(borrow)]
    elements: Option<Box<Document<'a>>>,
}

pub(super) fn recognises(source: &Source, _: &ReadOptions) -> Result<bool> {
    let text = source.text().trim_start();
    Ok(text.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
        && (text.contains("\"edges\"") || text.contains("\"links\"")))
}

pub(super) fn parse(source: &Source, options: &ReadOptions) -> Result<Parsed> {
    let mut document: Document = serde_json::from_str(source.text()).map_err(|error| {
        let (cause, help) = if error.is_data() {
            (format!("this JSON is no node-link network: {error}"), HELP)
        } else {
            (format!("the JSON is faulty: {error}"), "export or download the file again")
        };
        Error::Input {
            file: source.name().to_owned(),
            line: Some(error.line()),
            cause,
            help: help.to_owned(),
        }
    })?;
    let directed = document.directed.unwrap_or_else(|| {
        document.options["type"].as_str().is_some_and(|kind| kind != "undirected")
    });
    let multigraph = document.multigraph.or(document.options["multi"].as_bool()).unwrap_or(false);
    let Document { nodes, edges, .. } = document.elements.take().map_or(document, |inner| *inner);
    let edges =
        edges.ok_or_else(|| source.error("this JSON has no list of edges or links", HELP))?;

    let (mut declared, mut ids, mut has_numbers) =
        (Declared::new(source, options), Vec::new(), false);
    for raw in nodes.iter().flatten() {
        let (mut fields, offset) = fields(raw, source)?;
        let id = take(&mut fields, &["id", "key"]);
        has_numbers |= id.as_ref().is_some_and(Value::is_number);
        let id = id.map_or_else(|| ids.len().to_string(), |id| text(&id).into_owned());
        let row = declared.node(&id, offset)?;
        for (name, value) in fields.iter().filter(|(_, value)| !value.is_object()) {
            declared.records.cells.set(row, name, &text(value));
        }
        ids.push(id);
    }
    // Early D3 and networkx give an end as its place in the list of nodes.
    let mut by_place = None;
    for raw in edges {
        let (mut fields, offset) = fields(raw, source)?;
        let ends =
            [["source", "from"], ["target", "to"]].map(|names| match take(&mut fields, &names) {
                Some(Value::Object(mut node)) => {
                    take(&mut node, &["id", "index"]).unwrap_or_default()
                }
                end => end.unwrap_or_default(),
            });
        let by_place = *by_place.get_or_insert_with(|| {
            !has_numbers
                && ends.iter().any(|end| end.is_number() && declared.row(&text(end)).is_none())
        });
        let ends = ends.each_ref().map(|end| {
            let placed =
                end.as_u64().and_then(|place| ids.get(place as usize)).filter(|_| by_place);
            placed.map_or_else(|| text(end), Cow::from)
        });
        for end in ends.iter().filter(|end| nodes.is_none() && !end.is_empty()) {
            declared.row(end).map_or_else(|| declared.node(end, offset), Ok)?;
        }
        let undirected = take(&mut fields, &["undirected"]) == Some(true.into());
        for (name, value) in
            fields.iter().filter(|(name, _)| !["id", "key"].contains(&name.as_str()))
        {
            declared.edge_value(name.as_str(), &text(value), offset);
        }
        declared.edge([&ends[0], &ends[1]], directed && !undirected, offset)?;
    }
    Ok(Parsed { multigraph, ..declared.finish(directed, options)? })
}

/// The fields of a node or an edge, with those of its `data` or `attributes`, and its offset.
fn fields(raw: &RawValue, source: &Source) -> Result<(Map<String, Value>, usize)> {
    let offset = raw.get().as_ptr().addr() - source.text().as_ptr().addr();
    let value = serde_json::from_str(raw.get()).map_err(|error| {
        source.error_at(offset, format!("the JSON is faulty: {error}"), "mend the line")
    })?;
    let mut fields = match value {
        Value::Object(fields) => fields,
        Value::Array(_) => {
            return Err(source.error_at(
                offset,
                "a node or an edge is a list, not an object",
                HELP,
            ));
        }
        id => Map::from_iter([("id".to_owned(), id)]),
    };
    for name in ["data", "attributes"] {
        if let Some(Value::Object(inner)) = fields
            .get_mut(name)
            .map(|value| if value.is_object() { value.take() } else { Value::Null })
        {
            fields.shift_remove(name);
            inner.into_iter().for_each(|(name, value)| _ = fields.entry(name).or_insert(value));
        }
    }
    Ok((fields, offset))
}

fn take(fields: &mut Map<String, Value>, names: &[&str]) -> Option<Value> {
    names.iter().find_map(|&name| fields.swap_remove(name))
}

fn text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::String(text) => text.into(),
        Value::Null => "".into(),
        other => other.to_string().into(),
    }
}
