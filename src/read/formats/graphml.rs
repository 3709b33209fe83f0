//! GraphML 1.0. Nested graphs are flattened, and ports are read as their nodes.

use super::declared::Declared;
use super::keys::{Keys, apply_defaults};
use super::xml::{self, Element, Xml};
use crate::error::Result;
use crate::read::ReadOptions;
use crate::read::records::Parsed;
use crate::read::source::Source;

pub(super) fn recognises(source: &Source, _: &ReadOptions) -> Result<bool> {
    Ok(xml::root(source).is_some_and(|root| root == "graphml"))
}

pub(super) fn parse(source: &Source, options: &ReadOptions) -> Result<Parsed> {
    let mut parser = Parser {
        xml: Xml::new(source),
        declared: Declared::new(source, options),
        node_keys: Keys::default(),
        edge_keys: Keys::default(),
    };
    let mut directed = None;
    if parser.xml.child()?.is_some() {
        while let Some(element) = parser.xml.child()? {
            match element.name() {
                "graph" if directed.is_some() => {
                    return Err(parser.xml.second_graph(&element));
                }
                "graph" => directed = Some(parser.graph(&element)?),
                "key" => parser.key(&element)?,
                _ => parser.xml.skip()?,
            }
        }
    }
    let directed = directed.ok_or_else(|| parser.xml.no_graph())?;
    apply_defaults(&parser.node_keys, &parser.edge_keys, &mut parser.declared);
    parser.declared.finish(directed, options)
}

struct Parser<'a> {
    xml: Xml<'a>,
    declared: Declared<'a>,
    node_keys: Keys,
    edge_keys: Keys,
}

impl Parser<'_> {
    fn key(&mut self, key: &Element) -> Result<()> {
        let [id, domain, name, drawing] =
            self.xml.attributes(key, ["id", "for", "attr.name", "yfiles.type"])?;
        let default = self.xml.default_value()?;
        // The only text in yEd's drawing of a node is its label.
        let name = if drawing == "nodegraphics" { "label" } else { &name };
        for (keys, own) in [(&mut self.node_keys, "node"), (&mut self.edge_keys, "edge")] {
            if [own, "all", ""].contains(&&*domain) {
                keys.declare(&id, name, default.as_deref(), self.xml.source, key.offset)?;
            }
        }
        Ok(())
    }

    /// Returns whether its edges are directed by default.
    fn graph(&mut self, graph: &Element) -> Result<bool> {
        let directed = self.xml.attributes(graph, ["edgedefault"])?[0] == "directed";
        while let Some(element) = self.xml.child()? {
            match element.name() {
                "edge" => self.edge(&element, directed)?,
                "node" => self.node(&element)?,
                "key" => self.key(&element)?,
                "hyperedge" => {
                    return Err(self.xml.source.error_at(
                        element.offset,
                        "hyperedges are not supported",
                        "replace each by edges between its ends",
                    ));
                }
                _ => self.xml.skip()?,
            }
        }
        Ok(directed)
    }

    fn node(&mut self, node: &Element) -> Result<()> {
        let row = self.declared.node(&self.xml.attributes(node, ["id"])?[0], node.offset)?;
        while let Some(element) = self.xml.child()? {
            match element.name() {
                "data" => {
                    let [key] = self.xml.attributes(&element, ["key"])?;
                    let text = self.xml.text()?;
                    // Space around a value is part of it, unless it comes of indenting lines.
                    let value = if text.contains('\n') { text.trim() } else { &text };
                    self.declared.records.cells.set(row, self.node_keys.key(&key).name, value);
                }
                "graph" => _ = self.graph(&element)?,
                _ => self.xml.skip()?,
            }
        }
        Ok(())
    }

    fn edge(&mut self, edge: &Element, by_default: bool) -> Result<()> {
        let [source, target, directed] =
            self.xml.attributes(edge, ["source", "target", "directed"])?;
        while let Some(element) = self.xml.child()? {
            let ([key], value) = (self.xml.attributes(&element, ["key"])?, self.xml.text()?);
            if element.name() == "data" {
                self.declared.edge_value(self.edge_keys.key(&key), &value, element.offset);
            }
        }
        let directed =
            if directed.is_empty() { by_default } else { matches!(directed.trim(), "true" | "1") };
        self.declared.edge([&source, &target], directed, edge.offset)
    }
}
