//! multinet's `.mpx`: sections of comma-separated lines about actors, layers and edges.

use std::collections::HashMap;

use super::declared::{Declared, layer_between};
use crate::error::{Error, Result, quote};
use crate::read::ReadOptions;
use crate::read::records::Parsed;
use crate::read::source::{Source, line_end};
use crate::read::table::{Delimiter, Dialect, Row, Rows, simplified};

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Unused,
    Type,
    Layers,
    ActorAttributes,
    EdgeAttributes,
    Actors,
    Vertices,
    Edges,
}

const SECTIONS: [(&str, Section); 11] = [
    ("#VERSION", Section::Unused),
    ("#TYPE", Section::Type),
    ("#LAYERS", Section::Layers),
    ("#ACTOR ATTRIBUTES", Section::ActorAttributes),
    ("#NODE ATTRIBUTES", Section::Unused),
    ("#VERTEX ATTRIBUTES", Section::Unused),
    ("#EDGE ATTRIBUTES", Section::EdgeAttributes),
    ("#ACTORS", Section::Actors),
    ("#NODES", Section::Vertices),
    ("#VERTICES", Section::Vertices),
    ("#EDGES", Section::Edges),
];

/// The section that `line` starts, and what follows its name.
fn heading(line: &str) -> Option<(Section, &str)> {
    let line = line.trim().trim_end_matches(',');
    SECTIONS.iter().find_map(|&(name, section)| {
        let rest =
            line.get(name.len()..).filter(|_| line[..name.len()].eq_ignore_ascii_case(name))?;
        (rest.is_empty() || (rest.starts_with(' ') && ["#TYPE", "#VERSION"].contains(&name)))
            .then_some((section, rest.trim()))
    })
}

pub(super) fn recognises(source: &Source, options: &ReadOptions) -> Result<bool> {
    let mut lines = source
        .all_lines()
        .map(|(_, line)| line.trim())
        .filter(|line| !line.is_empty() && !line.starts_with("--"));
    // In an edge list, `#edges` or `#nodes` may be a comment.
    let named = source.is_named(&["mpx"]);
    let starts_section = lines.next().is_some_and(|line| {
        heading(line).is_some()
            && (named || line.bytes().take(5).all(|byte| !byte.is_ascii_lowercase()))
    });
    let has_commas = || lines.take(20).any(|line| line.contains(','));
    Ok(!options.describes_edge_list() && (named || (starts_section && has_commas())))
}

struct Parser<'a> {
    source: &'a Source,
    declared: Declared<'a>,
    multilayer: bool,
    directed_layers: HashMap<String, bool>,
    actor_attributes: Vec<String>,
    /// By layer; those of all layers are under the empty name, and follow a layer's own.
    edge_attributes: HashMap<String, Vec<String>>,
}

/// What may follow the name of a layer, or those of two.
const FLAGS: [&str; 6] = ["directed", "undirected", "loops", "noloops", "weighted", "unweighted"];

pub(super) fn parse(source: &Source, options: &ReadOptions) -> Result<Parsed> {
    let (multilayer, directed_layers, actor_attributes, edge_attributes) = Default::default();
    let mut parser = Parser {
        source,
        declared: Declared::new(source, options),
        multilayer,
        directed_layers,
        actor_attributes,
        edge_attributes,
    };
    let dialect = Dialect::new(Delimiter::Byte(b','), "");
    // Declarations may come after the data that they describe.
    for declarations in [true, false] {
        let (mut rows, mut row, mut section) =
            (Rows::all(source, &dialect), Row::default(), Section::Edges);
        while rows.position < source.text().len() {
            row.start = rows.position;
            let (end, next) = line_end(source.text().as_bytes(), row.start);
            let line = source.text()[row.start..end].trim_ascii();
            let is_data = matches!(section, Section::Actors | Section::Vertices | Section::Edges);
            if let Some((started, rest)) = line.starts_with('#').then(|| heading(line)).flatten() {
                section = started;
                parser.multilayer |= rest.eq_ignore_ascii_case("multilayer");
            } else if !line.starts_with("--") && is_data != declarations {
                rows.read_fields(&mut row)?;
                if !row.fields.is_empty() {
                    parser.row(section, &row)?;
                }
                continue;
            }
            rows.position = next;
        }
    }
    parser.declared.finish(false, options)
}

impl Parser<'_> {
    fn row(&mut self, section: Section, row: &Row) -> Result<()> {
        let is = |column: usize, word: &str| row.get(column).eq_ignore_ascii_case(word);
        match section {
            Section::Unused if row.fields.len() > 1 => {
                self.declared.unused(row.get(row.fields.len() - 2))
            }
            Section::Unused => {}
            Section::Type => self.multilayer |= is(0, "multilayer"),
            Section::Layers => {
                let is_flag = |field: &str| FLAGS.contains(&simplified(field).as_str());
                let names = 1 + row.fields[1..].iter().take_while(|field| !is_flag(field)).count();
                if names > 2 || names == row.fields.len() {
                    return Err(self.error(row, "a layer should read like name,UNDIRECTED"));
                }
                let directed = (names..row.fields.len()).any(|column| is(column, "directed"));
                self.directed_layers
                    .insert(layer_between(row.get(0), row.get(names - 1)), directed);
            }
            Section::ActorAttributes => self.actor_attributes.push(row.get(0).to_owned()),
            Section::EdgeAttributes => {
                // No layer, one or two stand before the name and the type.
                let layers = row.fields.len().saturating_sub(2).min(2);
                let layer =
                    layers.checked_sub(1).map(|last| layer_between(row.get(0), row.get(last)));
                let name = if row.get(layers) == "w_" { "weight" } else { row.get(layers) };
                self.edge_attributes
                    .entry(layer.unwrap_or_default())
                    .or_default()
                    .push(name.to_owned());
            }
            Section::Actors | Section::Vertices if row.get(0).is_empty() => {
                return Err(self.error(row, "an actor has no name"));
            }
            Section::Vertices => _ = self.declared.records.push_node(row.get(0)),
            Section::Actors => {
                let node = self.declared.records.push_node(row.get(0));
                self.actor_attributes
                    .iter()
                    .zip(&row.fields[1..])
                    .for_each(|(name, value)| self.declared.records.cells.set(node, name, value));
            }
            Section::Edges => return self.edge(row),
        }
        Ok(())
    }

    fn edge(&mut self, row: &Row) -> Result<()> {
        let (target, layers, width) = if self.multilayer {
            (row.get(2), [row.get(1), row.get(3)], 4)
        } else {
            (row.get(1), [row.get(2); 2], 3)
        };
        if (0..width).any(|column| row.get(column).is_empty()) {
            return Err(self.error(
                row,
                if self.multilayer {
                    "an edge should read actor,layer,actor,layer"
                } else {
                    "an edge should read actor,actor,layer"
                },
            ));
        }
        if self.declared.skips_coupling([row.get(0), target], layers) {
            self.declared.records.push_node(target);
            return Ok(());
        }
        let layer = &*layer_between(layers[0], layers[1]);
        let names =
            [layer, ""].into_iter().filter_map(|layer| self.edge_attributes.get(layer)).flatten();
        if row.fields.len() > width + names.clone().count() {
            return Err(
                self.error(row, "the edge has values that #EDGE ATTRIBUTES does not declare")
            );
        }
        for (name, value) in names.zip(&row.fields[width..]).filter(|(_, value)| *value != "NA") {
            self.declared.edge_value(name.as_str(), value, row.start);
        }
        self.declared.records.push_named(row.get(0), target, None, row.start);
        self.declared.records.set_layer(layer);
        self.declared.set_direction(self.directed_layers.get(layer) == Some(&true));
        Ok(())
    }

    fn error(&self, row: &Row, cause: &str) -> Error {
        self.source.error_at(
            row.start,
            format!("{cause}: {}", quote(&row.fields.join(","))),
            "mend the line",
        )
    }
}
