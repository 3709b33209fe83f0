//! Confidence, stability and significance.

use std::collections::BTreeMap;

use rand::RngExt;
use serde_json::Value;

use crate::networks::*;
use crate::support::*;

/// Each node's strongest community and its confidence.
fn strongest(result: &Value) -> BTreeMap<&str, (u64, f64)> {
    let mut strongest = BTreeMap::new();
    for row in rows(result) {
        let entry = (row["community"].as_u64().unwrap(), number(&row["confidence"]));
        strongest.entry(row["node"].as_str().unwrap()).or_insert(entry);
    }
    strongest
}

/// Nodes on a ring, joined mostly to near ones: communities with no sharp border, which the model does not fit.
fn blurred(seed: u64) -> Known {
    let near = |u: u32, v: u32| 0.3 * (-f64::from((v - u).min(600 + u - v)) / 10.0).exp();
    Known::by_chance(seed, 600, 60, |u, v| {
        0.002 + near(u, v) * if u / 60 == v / 60 { 1.5 } else { 0.5 }
    })
}

#[test]
fn confidence_holds_when_a_tenth_of_the_edges_is_hidden() {
    // By band: nodes, their confidence, and their stays.
    let mut bands = [[0.0; 3]; 3];
    for seed in 1..17 {
        let known = blurred(seed);
        let result = known.detect("");
        let old = strongest(&result);
        for thinning in 1..4 {
            let (mut thinned, mut rng) = (known.clone(), rng(10 * seed + thinning));
            thinned.edges.retain(|_| rng.random_bool(0.9));
            let again = thinned.detect(&format!(
                "--seed {} -r {}",
                thinning + 1,
                result["method"]["resolution"]
            ));
            let (new, mut shared) = (strongest(&again), BTreeMap::new());
            new.iter()
                .for_each(|(node, new)| *shared.entry([old[node].0, new.0]).or_insert(0) += 1);
            for (node, new) in &new {
                let (pair, confidence) = ([old[node].0, new.0], old[node].1);
                let is_most = |side: usize| {
                    shared
                        .iter()
                        .all(|(other, count)| other[side] != pair[side] || *count <= shared[&pair])
                };
                let [nodes, stated, stays] =
                    &mut bands[usize::from(confidence >= 0.9) + usize::from(confidence >= 0.99)];
                (*nodes, *stated, *stays) = (
                    *nodes + 1.0,
                    *stated + confidence,
                    *stays + f64::from(is_most(0) || is_most(1)),
                );
            }
        }
    }
    for [nodes, stated, stays] in bands {
        assert!(nodes > 100.0, "{bands:?}");
        assert!((stays - stated).abs() <= 0.06 * nodes, "{bands:?}");
    }
    assert!(bands[2][2] >= 0.99 * bands[2][0], "{bands:?}");
}

#[test]
fn planted_and_real_communities_are_significant_for_any_method_or_tool() {
    let scratch = Known::blocks(1, 20, 40, 16, 0.45).scratch();
    for line in [
        "detect g",
        "detect g -k 20",
        "detect g -r 3",
        "detect g --algo osfcm --significance",
        "score g truth --significance",
    ] {
        let result = scratch.json(line);
        assert_eq!((count(&result), significant(&result)), (20, 20), "{line}");
        assert!(communities(&result).iter().all(|each| number(&each["stability"]) > 0.6
            && number(&each["p_value"]) <= number(&each["q_value"])));
    }
    assert!(
        scratch
            .ok("score g truth --significance --per-community --format csv")
            .out
            .contains("stability,p_value,q_value,significant")
    );
    for line in ["detect g --no-significance", "detect g --algo osfcm"] {
        assert!(communities(&scratch.json(line)).iter().all(|each| each["q_value"].is_null()));
    }
    assert!(significant(&Scratch::new().json("detect football.txt")) >= 10);
}

#[test]
fn few_rewired_networks_have_a_significant_community() {
    let mut weights = rng(1);
    let networks = [
        blurred(1),
        Known::blocks(2, 10, 20, 8, 0.2).weighted(|_, _| weights.random_range(0.1..1.0)),
    ];
    let mut alarms = Vec::new();
    for (known, seed) in networks.iter().flat_map(|known| (1..9).map(move |seed| (known, seed))) {
        let scratch = known.clone().rewired(seed).scratch();
        for flags in ["", "-r 1", "-r 8", "-k 5", "--algo leiden --significance"] {
            let result = scratch.json(&format!("detect g --seed {seed} {flags}"));
            let warning = result["warnings"][0].as_str().unwrap_or("");
            assert_eq!(significant(&result) == 0, warning.starts_with("no community"), "{flags}");
            alarms.push(significant(&result) > 0);
        }
    }
    assert!(20 * alarms.iter().filter(|&&alarm| alarm).count() <= alarms.len(), "{alarms:?}");
}

#[test]
fn the_null_keeps_direction_and_signs() {
    // The friendly edges are random, so only the hostile ones tell the two camps.
    let mut signed = Known::blocks(1, 2, 60, 6, 0.5);
    let hostile = Known::blocks(2, 2, 60, 12, 1.0).edges;
    signed.edges.retain(|edge| !hostile.contains(edge));
    signed.edges.extend(hostile.into_iter().map(|(u, v, _)| (u, v, -1.0)));
    assert_eq!(significant(&signed.scratch().json("score g truth --significance")), 2);

    let directed = Known::blocks(1, 5, 40, 12, 0.2);
    assert_eq!(significant(&directed.detect("--algo leiden --directed --significance")), 5);
    assert_eq!(
        significant(&directed.rewired(1).detect("--algo leiden --directed --significance")),
        0
    );
}

#[test]
fn the_summary_and_explain_say_it_in_words() {
    let scratch = Scratch::new();
    let summary = scratch.ok("detect football.txt").out;
    assert!(
        summary.contains("of 12 communities are significant") && summary.contains("of 115 nodes"),
        "{summary}"
    );
    scratch.ok("detect karate.txt -o r.csv");
    let (torn, leader) =
        (scratch.json("explain karate.txt r.csv 10"), scratch.json("explain karate.txt r.csv 1"));
    assert_eq!(torn["goes_to"][0]["community"], torn["communities"][1]["community"]);
    assert_eq!(
        number(&torn["stays"]) + number(&torn["goes_to"][0]["replicas"]),
        number(&torn["replicas"])
    );
    assert_eq!(leader["stays"], leader["replicas"]);
}
