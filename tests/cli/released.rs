//! Files of schema 1, as version 0.1.0 wrote them, still open whole.

use crate::support::*;

fn with_samples() -> Scratch {
    let scratch = Scratch::new();
    for entry in
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/schema1")).unwrap()
    {
        let entry = entry.unwrap();
        std::fs::copy(entry.path(), scratch.path(entry.file_name().to_str().unwrap())).unwrap();
    }
    scratch
}

#[test]
fn results_give_the_scores_that_they_recorded() {
    let scratch = with_samples();
    for (name, record) in [
        ("result.json", "result.json"),
        ("result.csv", "result.json"),
        ("fuzzy.json", "fuzzy.json"),
    ] {
        let recorded = serde_json::from_str(&scratch.read(record)).unwrap();
        let scored = scratch.json(&format!("score karate.txt {name} --significance"));
        assert_eq!(count(&scored), count(&recorded));
        assert_close(score(&scored, "eq"), score(&recorded, "eq"), 1e-9);
    }
}

#[test]
fn a_baseline_is_checked_against_and_a_sweep_is_merged() {
    let scratch = with_samples();
    scratch.ok("check check.toml");
    scratch.ok("bench --merge sweep.csv -o merged.csv");
    assert_eq!(scratch.read("merged.csv"), scratch.read("sweep.csv"));
}
