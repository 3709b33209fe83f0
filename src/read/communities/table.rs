//! Tables with a row for each node and community: uncnet's CSV, Infomap's `.clu`, Gephi's node table.

use super::Collector;
use crate::cover::Membership;
use crate::error::{Result, quote};
use crate::network::{Finder, looks_like_formula};
use crate::read::source::Source;
use crate::read::table::{Dialect, Row, Rows, is_node_column, number_with_either_mark, simplified};

/// Names of the column of communities, the surest first.
const COMMUNITY_COLUMNS: [&str; 18] = [
    "community",
    "communityid",
    "communities",
    "cluster",
    "clusterid",
    "module",
    "moduleid",
    "modularityclass",
    "truth",
    "partition",
    "group",
    "class",
    "faction",
    "membership",
    "topic",
    "topics",
    "target",
    "label",
];

pub(super) struct Header {
    /// Where the rows start.
    body: usize,
    node: usize,
    community: usize,
    /// Whether every field from the community's on is a community.
    open_ended: bool,
    /// uncnet's `membership`, `confidence` and `region`.
    grades: [Option<usize>; 3],
}

impl Header {
    pub fn find(source: &Source, sample: &[Row], finder: &Finder) -> Result<Option<Self>> {
        let Some(first) = sample.first() else { return Ok(None) };
        let column = |names: &[String], wanted: &str| names.iter().position(|name| name == wanted);
        let simplify =
            |fields: &mut dyn Iterator<Item = &str>| fields.map(simplified).collect::<Vec<_>>();
        let community =
            |names: &[String]| COMMUNITY_COLUMNS.iter().find_map(|wanted| column(names, wanted));

        let is_header = |row: &&Row| {
            let named = row.fields.iter().any(|field| is_node_column(field))
                || community(&simplify(&mut row.fields.iter().map(|field| &**field))).is_some();
            row.fields.len() > 1
                && named
                && !row.fields.iter().all(|field| finder.find(field).is_some())
        };
        let is_data = |row: &Row| finder.find(row.get(0)).is_some() && !is_node_column(row.get(0));
        let written = sample.iter().take(30).take_while(|row| !is_data(row)).find(is_header);
        // Infomap names its columns in the last comment: `# node_id module flow`.
        let comment =
            source.lines(0..first.start).filter_map(|(_, line)| line.strip_prefix('#')).last();
        let commented = comment
            .map(|line| simplify(&mut line.split_ascii_whitespace()))
            .filter(|names| column(names, "flow").is_some() && community(names).is_some());
        let (body, names) = match (written, commented) {
            (Some(row), _) => (row.end, simplify(&mut row.fields.iter().map(|field| &**field))),
            (None, Some(names)) => (first.start, names),
            (None, None) => return Ok(None),
        };
        let spare = usize::from(names[0].is_empty() && names.len() > 2);
        let node = names
            .iter()
            .position(|name| is_node_column(name))
            .unwrap_or(spare + usize::from(community(&names) == Some(spare)));
        let Some(community) = community(&names).or((names.len() == 2).then(|| 1 - node.min(1)))
        else {
            let help = "call that column community, or read the table with --attributes and choose with --truth-attribute";
            return Err(
                source.error("the header does not say which column holds the communities", help)
            );
        };
        let grades = ["membership", "confidence", "region"]
            .map(|wanted| column(&names, wanted).filter(|&found| found != community));
        Ok(Some(Self {
            body,
            node,
            community,
            open_ended: names.len() == 2 && community == 1,
            grades,
        }))
    }

    pub fn read(
        &self,
        source: &Source,
        dialect: &Dialect,
        collector: &mut Collector,
    ) -> Result<()> {
        let (mut rows, mut row) =
            (Rows::new(source, dialect, self.body..source.text().len()), Row::default());
        while rows.read(&mut row)? {
            let [share, confidence, region] =
                self.grades.map(|column| column.map_or("", |column| row.get(column)));
            let fraction = |field: &str| match number_with_either_mark(field) {
                _ if field.is_empty() => Ok(None),
                Some(value) if (0.0..=1.0).contains(&value) => Ok(Some(value as f32)),
                _ => Err(source.error_at(
                    row.start,
                    format!("{} is not a number from 0 to 1", quote(field)),
                    "mend the line",
                )),
            };
            let (share, confidence) = (fraction(share)?.unwrap_or(1.0), fraction(confidence)?);
            let entry = Membership {
                community: 0,
                share,
                confidence,
                member: !region.eq_ignore_ascii_case("outside"),
                doubtful: region.eq_ignore_ascii_case("boundary"),
            };
            let name = row.get(self.node);
            let unguarded = name
                .strip_prefix('\'')
                .filter(|bare| looks_like_formula(bare))
                .and_then(|bare| collector.finder.find(bare));
            if let Some(node) = unguarded.or_else(|| collector.node(name)) {
                let last = if self.open_ended { row.fields.len() } else { self.community + 1 };
                (self.community..last)
                    .map(|column| row.get(column))
                    .filter(|label| !label.is_empty())
                    .for_each(|label| collector.add(node, label, entry));
            }
        }
        Ok(())
    }
}
