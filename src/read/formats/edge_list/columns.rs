//! What each column of an edge list means.

use std::str::FromStr;

use crate::read::table::simplified;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Source,
    Target,
    Weight,
    Time,
    Layer,
    /// Gephi's `Type`: Directed or Undirected.
    Kind,
}

/// The names of each role's column, the surest first.
const NAMES: [(Role, &[&str]); 6] = [
    (
        Role::Source,
        &[
            "source",
            "src",
            "from",
            "sourceid",
            "sourcenode",
            "fromnode",
            "fromnodeid",
            "fromid",
            "startid",
            "sender",
            "origin",
            "ego",
            "citing",
        ],
    ),
    (
        Role::Target,
        &[
            "target",
            "dst",
            "to",
            "targetid",
            "targetnode",
            "tonode",
            "tonodeid",
            "toid",
            "endid",
            "receiver",
            "recipient",
            "destination",
            "dest",
            "tgt",
            "alter",
            "cited",
        ],
    ),
    (
        Role::Weight,
        &[
            "weight",
            "weights",
            "edgeweight",
            "w",
            "wt",
            "value",
            "strength",
            "count",
            "frequency",
            "freq",
            "score",
            "combinedscore",
            "rating",
            "sign",
        ],
    ),
    (Role::Time, &["time", "timestamp", "date", "datetime", "t", "ts", "year"]),
    (Role::Layer, &["layer", "layerid", "layername"]),
    (Role::Kind, &["type"]),
];

/// The role of each column, as in `layer,source,target,weight`. `skip` leaves a column out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns(Vec<Option<Role>>);

impl FromStr for Columns {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let role = |name: &str| match simplified(name).as_str() {
            "" | "skip" | "ignore" => Ok(None),
            name => (NAMES.iter().find(|entry| entry.1.contains(&name)).map(|entry| Some(entry.0)))
                .ok_or_else(|| {
                    format!("{name} is not one of source, target, weight, time, layer and skip")
                }),
        };
        let columns = Self(text.split(',').map(role).collect::<Result<_, _>>()?);
        let twice = NAMES
            .iter()
            .find(|entry| columns.0.iter().filter(|&&role| role == Some(entry.0)).count() > 1);
        match twice {
            Some((_, names)) => Err(format!("only one column can be the {}", names[0])),
            None if !columns.has_ends() => {
                Err("name a source and a target, as in source,target,weight".to_owned())
            }
            None => Ok(columns),
        }
    }
}

impl Columns {
    /// The first `count` of source, target, weight and time.
    pub(super) fn usual(count: usize) -> Self {
        Self(
            [Role::Source, Role::Target, Role::Weight, Role::Time]
                .into_iter()
                .take(count)
                .map(Some)
                .collect(),
        )
    }

    /// The roles that the names in a header give away.
    pub(super) fn named(header: &[impl AsRef<str>]) -> Self {
        // Without Neo4j's underscore, `start` and `end` are as often times.
        let plain = |name: &str| match name.to_ascii_lowercase().as_str() {
            "_start" | "_end" => simplified(name) + "id",
            _ => simplified(name),
        };
        let header: Vec<String> = header.iter().map(|name| plain(name.as_ref())).collect();
        let mut roles = vec![None; header.len()];
        for (role, names) in NAMES {
            if let Some(column) =
                names.iter().find_map(|name| header.iter().position(|given| given == name))
            {
                roles[column] = Some(role);
            }
        }
        Self(roles)
    }

    /// Takes the first columns without a role for the ends that have none.
    pub(super) fn with_ends(mut self, first: usize) -> Self {
        for role in [Role::Source, Role::Target] {
            if self.of(role).is_none()
                && let Some(free) = self.0.iter_mut().skip(first).find(|role| role.is_none())
            {
                *free = Some(role);
            }
        }
        self
    }

    /// Makes `column`, if any, the weight in place of another.
    pub(super) fn with_weight(self, column: Option<usize>) -> Self {
        let Some(column) = column else { return self };
        let mut roles = self.without(Role::Weight).0;
        roles.resize(roles.len().max(column + 1), None);
        roles[column] = Some(Role::Weight);
        Self(roles)
    }

    /// The same roles after `skipped` columns without one.
    pub(super) fn after(self, skipped: usize) -> Self {
        Self([vec![None; skipped], self.0].concat())
    }

    pub(super) fn without(mut self, role: Role) -> Self {
        self.0.iter_mut().for_each(|known| _ = known.take_if(|known| *known == role));
        self
    }

    pub(super) fn has_ends(&self) -> bool {
        self.of(Role::Source).is_some() && self.of(Role::Target).is_some()
    }

    pub(super) fn of(&self, role: Role) -> Option<usize> {
        self.0.iter().position(|&known| known == Some(role))
    }

    pub(super) fn count(&self) -> usize {
        self.0.len()
    }

    pub(super) fn is_used(&self, column: usize) -> bool {
        self.0.get(column).is_some_and(Option::is_some)
    }

    /// The columns as `--columns` would name them.
    pub(super) fn spelled(&self) -> String {
        let name = |role: &Option<Role>| {
            NAMES.iter().find(|entry| Some(entry.0) == *role).map_or("skip", |entry| entry.1[0])
        };
        self.0.iter().take(12).map(name).collect::<Vec<_>>().join(",")
    }
}
