//! Choosing one attribute of the edges as the weight, for the whole file.

use std::collections::BTreeSet;

use crate::error::{Result, counted, quote, suggest};
use crate::read::attributes::is_missing;
use crate::read::records::Records;
use crate::read::source::Source;
use crate::read::table::{number, weight};

/// How many names of unused attributes are kept for messages.
const KEPT_NAMES: usize = 30;

/// An attribute of edges: its name, and the id that the file refers to it by.
#[derive(Clone, Copy)]
pub(super) struct Key<'a> {
    pub name: &'a str,
    pub id: &'a str,
}

impl<'a> From<&'a str> for Key<'a> {
    fn from(name: &'a str) -> Self {
        Self { name, id: name }
    }
}

/// The values of one attribute that may be the weight.
#[derive(Default)]
struct Candidate {
    name: String,
    /// By edge, the sum and the count of its values; there are several if it changes over time.
    values: Vec<(f64, u32)>,
    default: Option<f64>,
    /// The first value that is no number.
    fault: Option<(usize, String)>,
    first_negative: Option<usize>,
}

pub(super) struct Weights<'a> {
    wanted: Option<&'a str>,
    /// The likeliest first: by name, by id, and the one called `value`.
    candidates: [Candidate; 3],
    pub unused: BTreeSet<String>,
}

const VALUE: usize = 2;

impl<'a> Weights<'a> {
    pub fn new(wanted: Option<&'a str>) -> Self {
        Self { wanted, candidates: Default::default(), unused: BTreeSet::new() }
    }

    fn candidate(&mut self, key: Key) -> Option<(usize, &mut Candidate)> {
        let wanted = self.wanted.unwrap_or("weight");
        let is_value = self.wanted.is_none() && key.name.eq_ignore_ascii_case("value");
        let matches =
            [key.name.eq_ignore_ascii_case(wanted), key.id.eq_ignore_ascii_case(wanted), is_value];
        let rank = matches.into_iter().position(|matches| matches)?;
        let candidate = &mut self.candidates[rank];
        if candidate.name.is_empty() {
            key.name.clone_into(&mut candidate.name);
        }
        Some((rank, candidate))
    }

    /// Notes something that the file says and uncnet does not use.
    pub fn leave(&mut self, what: &str) {
        if self.unused.len() < KEPT_NAMES && !self.unused.contains(what) {
            self.unused.insert(what.to_owned());
        }
    }

    /// A default that is no number, such as NaN, says that there is none.
    pub fn set_default(&mut self, key: Key, value: &str) {
        if let Some((value, (_, candidate))) = number(value.trim()).zip(self.candidate(key)) {
            candidate.default = Some(value);
        }
    }

    /// Takes a value of the edge numbered `edge`.
    pub fn offer(&mut self, edge: usize, key: Key, value: &str, offset: usize) {
        let (value, Some((rank, candidate))) = (value.trim(), self.candidate(key)) else {
            return self.leave(key.name);
        };
        match number(value) {
            Some(value) => {
                candidate.values.resize(edge + 1, (0.0, 0));
                let (sum, count) = &mut candidate.values[edge];
                (*sum, *count) = (*sum + value, *count + 1);
                candidate.first_negative =
                    candidate.first_negative.or((value < 0.0).then_some(offset));
            }
            None if value.is_empty() || (rank == VALUE && is_missing(value)) => {}
            None => _ = candidate.fault.get_or_insert_with(|| (offset, value.to_owned())),
        }
    }

    /// Gives the edges of `records` their weights, and says whether any attribute had them.
    pub fn settle(
        &mut self,
        records: &mut Records,
        source: &Source,
        notes: &mut Vec<String>,
    ) -> Result<bool> {
        let mut chosen = None;
        for (rank, candidate) in std::mem::take(&mut self.candidates).into_iter().enumerate() {
            // `value` is a weight only if it is a number throughout.
            let fits = match candidate.fault {
                Some(_) => rank != VALUE,
                None => !candidate.values.is_empty() || candidate.default.is_some(),
            };
            if fits && chosen.is_none() {
                chosen = Some(candidate);
            } else if !candidate.name.is_empty() {
                self.leave(&candidate.name);
            }
        }
        let Some(Candidate { name, mut values, default, fault, first_negative }) = chosen else {
            return self.wanted.filter(|_| !self.unused.is_empty()).map_or(Ok(false), |wanted| {
                let cause = format!("no edge has a value for {}", quote(wanted));
                Err(source.error(cause, suggest(wanted, self.unused.iter().map(String::as_str))))
            });
        };
        if let Some((offset, value)) = fault {
            weight(&value, source, offset)?;
        }
        values.resize(records.edges.pairs.len(), (0.0, 0));
        let mean = |&(sum, count): &(f64, u32)| (count > 0).then(|| sum / f64::from(count));
        records.edges.weights =
            values.iter().map(|value| mean(value).or(default).unwrap_or(1.0) + 0.0).collect();
        records.first_negative = first_negative;
        notes.extend(
            (!name.eq_ignore_ascii_case("weight"))
                .then(|| format!("weights from {}", quote(&name))),
        );
        let lacking = values.iter().filter(|value| value.1 == 0 && default.is_none()).count();
        notes.extend(
            (lacking > 0)
                .then(|| format!("{} without a weight taken as 1", counted(lacking, "edge"))),
        );
        if values.iter().any(|value| value.1 > 1) {
            notes.push("weights that change over time taken at their mean".to_owned());
        }
        Ok(true)
    }
}
