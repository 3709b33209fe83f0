//! The parameters of a method or a generator, declared once for help, flags and results.

use serde::Serialize;
use serde::ser::SerializeMap;

use crate::error::{Error, Result, quote, suggest};

/// One number that the user may set.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Parameter {
    /// Its name in `--set`.
    pub name: &'static str,
    /// What it does.
    pub help: &'static str,
    /// Its value unless set.
    pub default: f64,
    /// The least value allowed.
    pub min: f64,
    /// The greatest value allowed.
    pub max: f64,
    /// Whether it is a whole number.
    pub integer: bool,
}

/// A value for each of a table's parameters.
#[derive(Clone, Debug)]
pub struct Settings {
    values: Vec<(&'static Parameter, f64)>,
    /// Those such as `layer.work`, which name a part of the network.
    weights: Vec<(String, f64)>,
}

const HEAVIEST: f64 = 1000.0;

impl Settings {
    /// The defaults of `parameters`, changed by `given` names and values.
    pub(crate) fn resolve(
        owner: &str,
        parameters: &'static [Parameter],
        given: &[(String, f64)],
    ) -> Result<Self> {
        let mut values: Vec<_> =
            parameters.iter().map(|parameter| (parameter, parameter.default)).collect();
        for (name, value) in given {
            let Some((parameter, slot)) =
                values.iter_mut().find(|entry| entry.0.name == name.replace('-', "_"))
            else {
                let help = suggest(name, parameters.iter().map(|parameter| parameter.name));
                return Err(Error::request(
                    format!("{owner} has no parameter {}", quote(name)),
                    help,
                ));
            };
            let Parameter { min, max, integer, .. } = **parameter;
            if !(min..=max).contains(value) || (integer && value.fract() != 0.0) {
                let kind = if integer { "a whole number" } else { "a number" };
                return Err(Error::request(
                    format!("{name} cannot be {value}"),
                    format!("give {kind} from {min} to {max}"),
                ));
            }
            *slot = *value;
        }
        Ok(Self { values, weights: Vec::new() })
    }

    /// The same, where `given` may also weigh parts of the network of these `kinds`, as `KIND.NAME`.
    pub(crate) fn resolve_with_weights(
        owner: &str,
        parameters: &'static [Parameter],
        given: &[(String, f64)],
        kinds: &[&str],
    ) -> Result<Self> {
        let is_weight = |(name, _): &(String, f64)| {
            name.split_once('.').is_some_and(|(kind, _)| kinds.contains(&kind))
        };
        let (weights, rest): (Vec<_>, Vec<_>) = given.iter().cloned().partition(is_weight);
        match weights.iter().find(|weight| !(0.0..=HEAVIEST).contains(&weight.1)) {
            Some((name, value)) => Err(Error::request(
                format!("{name} cannot be {value}"),
                format!("give a number from 0 to {HEAVIEST}"),
            )),
            None => Ok(Self { weights, ..Self::resolve(owner, parameters, &rest)? }),
        }
    }

    /// The weight given to each of the parts of one `kind`, which have these `names`.
    pub(crate) fn weights_of(&self, kind: &str, names: &[&str]) -> Result<Vec<Option<f64>>> {
        let mut weights = vec![None; names.len()];
        for (name, weight) in self.weights.iter().filter_map(|(name, weight)| {
            Some((name.strip_prefix(kind)?.strip_prefix('.')?, *weight))
        }) {
            // A plan turns the hyphens of its keys into underscores.
            let place = names
                .iter()
                .position(|known| *known == name)
                .or_else(|| names.iter().position(|known| known.replace('-', "_") == name));
            let missing = || {
                Error::request(
                    format!("there is no {kind} {} to weigh", quote(name)),
                    suggest(name, names.iter().copied()),
                )
            };
            weights[place.ok_or_else(missing)?] = Some(weight);
        }
        Ok(weights)
    }

    /// The value of the parameter called `name`.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.values.iter().find(|entry| entry.0.name == name).map(|entry| entry.1)
    }
}

impl Serialize for Settings {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for &(parameter, value) in &self.values {
            if parameter.integer {
                map.serialize_entry(parameter.name, &(value as i64))?;
            } else {
                map.serialize_entry(parameter.name, &value)?;
            }
        }
        self.weights.iter().try_for_each(|(name, weight)| map.serialize_entry(name, weight))?;
        map.end()
    }
}

/// Declares an options struct together with its table of [`Parameter`]s.
macro_rules! parameters {
    (struct $options:ident { $(#[doc = $help:literal] $name:ident: $kind:ty = $default:literal, $min:literal..=$max:literal;)* }) => {
        struct $options {
            $($name: $kind,)*
        }

        impl $options {
            const PARAMETERS: &[$crate::Parameter] = &[$($crate::Parameter {
                name: stringify!($name),
                help: $help.trim_ascii(),
                default: $default as f64,
                min: $min as f64,
                max: $max as f64,
                integer: 0.5 as $kind as f64 == 0.0,
            },)*];

            fn new(settings: &$crate::Settings) -> Self {
                Self { $($name: settings.get(stringify!($name)).expect("settings cover the table") as $kind,)* }
            }
        }
    };
}
pub(crate) use parameters;
