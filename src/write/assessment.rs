//! The output of `uncnet score`.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use super::RoughReport;
use super::rows::{self, fields};
use super::text::{NO_HEADER, decimal, table, weight};
use crate::network::Network;
use crate::read::Communities;
use crate::scores::rough::{Approximation, ClassRoughness};
use crate::scores::{Assessment, ScoreOptions};

const COMMUNITIES_SHOWN: usize = 15;

/// An assessment with what it is of.
pub struct ScoreReport<'a> {
    /// The network.
    pub network: &'a Network,
    /// The communities that were scored.
    pub result: &'a Communities,
    /// The truth, if any.
    pub truth: Option<&'a Communities>,
    /// The settings of the scores.
    pub options: ScoreOptions,
    /// The scores.
    pub assessment: &'a Assessment,
    /// Rough Net's validation, if it was asked for.
    pub rough: Option<RoughReport<'a>>,
    /// By community, its roughness under attribute classes, if that was asked for.
    pub classes: &'a [ClassRoughness],
    /// What the user should know.
    pub warnings: &'a [String],
}

impl ScoreReport<'_> {
    fn communities(&self) -> impl Iterator<Item = Map<String, Value>> {
        self.assessment.communities.iter().zip(0..).map(|(scores, community)| {
            let mut row = fields(scores);
            row.shift_insert(0, "community".to_owned(), self.result.label(community));
            row.insert(
                "best_match".to_owned(),
                self.truth
                    .zip(scores.best_match)
                    .map_or(Value::Null, |(truth, best)| truth.label(best)),
            );
            row.extend(self.rough_columns(community));
            row
        })
    }

    /// What rough sets say of one community.
    fn rough_columns(&self, community: u32) -> Map<String, Value> {
        let approximated = self.rough.map(|report| {
            let all = &report.rough.flattened.communities;
            let own = all.binary_search_by_key(&community, |one| one.community).ok().map(|place| all[place]);
            let field = |of: fn(Approximation) -> Value| own.map(of);
            fields(json!({
                "lower": field(|one| one.lower.into()), "upper": field(|one| one.upper.into()),
                "rough_quality": field(|one| one.quality.into()), "rough_accuracy": field(|one| one.accuracy.into()),
            }))
        });
        approximated
            .into_iter()
            .chain(self.classes.get(community as usize).map(fields))
            .flatten()
            .collect()
    }

    /// Writes everything.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let body = json!({
            "options": self.options,
            "scores": self.assessment.scores,
            "estimated": self.assessment.estimated,
            "layers": self.assessment.layers,
            "rough": self.rough.map(|report| report.json()),
            "warnings": self.warnings,
        });
        super::json::with_rows(
            out,
            &super::json::document(self.network, body),
            "communities",
            self.communities(),
        )
    }

    /// Writes the overall scores as a header and a row, or else a row for each community.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_csv(&self, out: &mut dyn Write, by_community: bool) -> io::Result<()> {
        if by_community {
            return rows::csv(out, &[], self.communities());
        }
        let mut overall = fields(&self.assessment.scores);
        overall.insert("estimated".to_owned(), self.assessment.estimated.join(" ").into());
        overall.extend(self.rough.iter().flat_map(RoughReport::columns));
        rows::csv(out, &[], [overall])
    }

    /// Writes the scores that apply, and the largest communities or else all.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_table(&self, out: &mut dyn Write, all_communities: bool) -> io::Result<()> {
        let Assessment { scores, estimated, communities, layers } = self.assessment;
        let layers =
            layers.iter().map(|layer| (format!("modularity in {}", layer.name), layer.modularity));
        let rows = scores
            .by_name()
            .into_iter()
            .chain(layers)
            .filter(|score| score.1.is_some())
            .map(|(name, value)| {
                let note =
                    if estimated.contains(&name.as_str()) { "estimated from a sample" } else { "" };
                vec![name, decimal(value, 4), note.to_owned()]
            });
        table(out, NO_HEADER, 1..2, rows)?;
        if let Some((labelled, single)) = scores.truth_nodes.zip(scores.nmi_nodes) {
            writeln!(out, "\nThe truth labels {labelled} of the nodes, {single} with one label.")?;
        }

        let mut order: Vec<usize> = (0..communities.len()).collect();
        order.sort_by_key(|&community| std::cmp::Reverse(communities[community].size));
        order.truncate(if all_communities { usize::MAX } else { COMMUNITIES_SHOWN });
        let rows = order.iter().map(|&community| {
            let each = &communities[community];
            let counts = [
                self.result.labels[community].clone(),
                each.size.to_string(),
                weight(each.inside_weight),
                weight(each.cut_weight),
            ];
            let best = self
                .truth
                .zip(each.best_match)
                .map(|(truth, best)| [decimal(each.f1, 3), truth.labels[best as usize].clone()]);
            counts
                .into_iter()
                .chain([each.eq, each.conductance].map(|score| decimal(score, 4)))
                .chain(best.into_iter().flatten())
                .collect()
        });
        let header =
            ["community", "size", "inside", "cut", "eq", "conductance", "f1", "best match"];
        writeln!(out)?;
        table(out, &header[..if self.truth.is_some() { 8 } else { 6 }], 1..7, rows)?;
        if order.len() < communities.len() {
            writeln!(
                out,
                "and {} more; --per-community lists them all",
                communities.len() - order.len()
            )?;
        }
        if self.rough.is_some() || !self.classes.is_empty() {
            writeln!(out)?;
            rows::table(
                out,
                order.iter().map(|&community| {
                    let mut row = self.rough_columns(community as u32);
                    row.shift_insert(
                        0,
                        "community".to_owned(),
                        self.result.label(community as u32),
                    );
                    row
                }),
            )?;
        }
        self.rough.map_or(Ok(()), |report| report.write_table(out))
    }
}
