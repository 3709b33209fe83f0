//! A scratch folder to run uncnet in, and small networks.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde_json::Value;

pub const TRIANGLES: &str = "a b;b c;a c;d e;e f;d f";
pub const JOINED: &str = "a b;b c;a c;d e;e f;d f;c d";
pub const BOWTIE: &str = "a b;b c;a c;c d;d e;c e";

/// Turns `;` into line ends.
pub fn lines(text: &str) -> String {
    text.replace(';', "\n") + "\n"
}

pub fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

pub fn methods() -> impl Iterator<Item = &'static str> {
    uncnet::methods::METHODS.iter().map(|method| method.name)
}

/// A folder that is removed afterwards.
pub struct Scratch(tempfile::TempDir);

pub struct Outcome {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Scratch {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder that holds the repository's data sets.
    pub fn new() -> Self {
        let scratch = Self::empty();
        for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/datasets")).unwrap() {
            let entry = entry.unwrap();
            std::fs::copy(entry.path(), scratch.0.path().join(entry.file_name())).unwrap();
        }
        scratch
    }

    /// A folder with `content` in the file `g`.
    pub fn with(content: impl AsRef<[u8]>) -> Self {
        let scratch = Self::new();
        scratch.write("g", content);
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command<'a>(&self, words: impl IntoIterator<Item = &'a str>) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_uncnet"));
        command.args(words).current_dir(self.0.path());
        command
    }

    pub fn run_words<'a>(&self, words: impl IntoIterator<Item = &'a str>, input: &str) -> Outcome {
        let output =
            assert_cmd::Command::from_std(self.command(words)).write_stdin(input).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { code: output.status.code(), out, err }
    }

    pub fn run(&self, line: &str) -> Outcome {
        self.run_words(line.split_whitespace(), "")
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Outcome {
        let outcome = self.run(line);
        assert_eq!(outcome.code, Some(0), "{line}: {}", outcome.err);
        outcome
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --format json")).out).unwrap()
    }

    /// Asserts exit status 2 and a message with each of `parts`.
    #[track_caller]
    pub fn fails(&self, line: &str, parts: &[&str]) {
        let Outcome { code, out, err } = self.run(line);
        assert_eq!((code, out.as_str()), (Some(2), ""), "{line}: {err}");
        assert!(parts.iter().all(|part| err.contains(part)), "{line}: expected {parts:?} in {err}");
    }
}

pub fn rows(result: &Value) -> &[Value] {
    result["memberships"].as_array().unwrap()
}

/// The communities as `a b|c d`, in the order of their names.
pub fn groups(result: &Value) -> String {
    let mut members: BTreeMap<u64, Vec<&str>> = BTreeMap::new();
    for row in rows(result).iter().filter(|row| row["region"] != "outside") {
        members
            .entry(row["community"].as_u64().unwrap())
            .or_default()
            .push(row["node"].as_str().unwrap());
    }
    let mut groups: Vec<String> = members.values().map(|names| names.join(" ")).collect();
    groups.sort();
    groups.join("|")
}

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// Asserts that one step of an evolution has the memberships of the detection `alone`.
#[track_caller]
pub fn assert_same_step(evolution: &Value, step: &Value, alone: &Value) {
    let expected = rows(alone).iter().map(|row| {
        let mut row = row.clone();
        row["community"] =
            step["communities"][row["community"].as_u64().unwrap() as usize]["community"].clone();
        row["step"] = step["name"].clone();
        row
    });
    assert!(rows(evolution).iter().filter(|row| row["step"] == step["name"]).cloned().eq(expected));
}

pub fn count(result: &Value) -> usize {
    result["communities"].as_array().unwrap().len()
}

#[track_caller]
pub fn score(result: &Value, name: &str) -> f64 {
    result["scores"][name].as_f64().unwrap()
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected}");
}

/// Edge lines in which node `u` is in group `u / size`, with so many draws a node within and anywhere.
pub fn planted(groups: u32, size: u32, within: usize, anywhere: usize) -> Vec<(u32, u32)> {
    use rand::RngExt;
    let (mut rng, mut pairs) = (rng(7), std::collections::BTreeSet::new());
    for node in 0..groups * size {
        for draw in 0..within + anywhere {
            let other = if draw < within {
                node / size * size + rng.random_range(0..size)
            } else {
                rng.random_range(0..groups * size)
            };
            pairs.insert((node.min(other), node.max(other)));
        }
    }
    pairs.into_iter().filter(|(u, v)| u != v).collect()
}

pub fn edge_lines(pairs: &[(u32, u32)]) -> String {
    pairs.iter().map(|(u, v)| format!("{u} {v}\n")).collect()
}
