//! The levels that `detect` gives, and the names of communities.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::networks::*;
use crate::support::*;

/// 30 groups of 40 nodes, in 5.
fn two_levels(seed: u64) -> Known {
    Known::by_chance(seed, 1200, 40, |u, v| match (u / 40 == v / 40, u / 240 == v / 240) {
        (true, _) => 0.3,
        (_, true) => 0.03,
        _ => 0.002,
    })
}

#[test]
fn both_planted_levels_come_back_and_are_scored() {
    for seed in 1..4 {
        let scratch = two_levels(seed).scratch();
        scratch.write(
            "coarse",
            String::from_iter((0..1200).map(|node| format!("{node} g{}\n", node / 240))),
        );
        scratch.ok(&format!("detect g --all-levels --seed {seed} -o r.csv -o r.json"));
        for (result, truth) in [("r.csv", "truth"), ("r.json", "coarse")] {
            let scored = scratch.json(&format!("score g {result} --truth {truth}"));
            let best =
                scored["levels"].as_array().unwrap().iter().map(|level| number(&level["nmi"]));
            assert!(best.fold(0.0, f64::max) >= 0.97, "{truth}: {}", scored["levels"]);
        }
    }
}

fn at_level(rows: &[Value], level: u64) -> impl Iterator<Item = &Value> {
    rows.iter().filter(move |row| row["level"] == level)
}

#[test]
fn levels_nest_and_each_is_what_asking_for_it_gives() {
    let scratch = Scratch::with(two_levels(1).text());
    for flags in [
        "g",
        "polbooks.txt",
        "football.txt --algo osfcm",
        "dolphins.txt --algo fuzzy",
        "football.txt --algo leiden",
        "football.txt -k 6 --runs 3",
    ] {
        let all = scratch.json(&format!("detect {flags} --all-levels"));
        let levels = all["levels"].as_array().unwrap();
        assert!((2..=5).contains(&levels.len()), "{flags}");
        let mut above = BTreeMap::new();
        for (listed, level) in levels.iter().zip(1..) {
            let alone = scratch.json(&format!("detect {flags} --level {level}"));
            assert_eq!(
                (&listed["level"], &listed["communities"]),
                (&level.into(), &count(&alone).into()),
                "{flags}"
            );
            assert!(at_level(communities(&all), level).eq(communities(&alone)), "{flags}");
            let mut strongest = BTreeMap::new();
            for (row, same) in at_level(rows(&all), level).zip(rows(&alone)) {
                assert!(same.as_object().unwrap().iter().all(|(name, value)| row[name] == *value));
                let node = row["node"].as_str().unwrap();
                if !strongest.contains_key(node) {
                    assert_eq!(
                        &row["parent"],
                        *above.get(node).unwrap_or(&&Value::Null),
                        "{flags}: {row}"
                    );
                    strongest.insert(node, &row["community"]);
                }
            }
            above = strongest;
            assert!(
                listed["chosen"] == false
                    || rows(&alone) == rows(&scratch.json(&format!("detect {flags}")))
            );
        }
        scratch.fails(&format!("detect {flags} --level 6"), &["no level 6"]);
    }
    scratch.fails("detect g --level 0", &["--level 1"]);
    assert!(
        scratch
            .ok("detect g --all-levels --format csv")
            .out
            .starts_with("node,community,membership,confidence,region,level,parent\n")
    );
    assert!(scratch.ok("detect g").out.contains("├─ "));
}

#[test]
fn a_given_count_of_communities_is_connected() {
    // Sparse, with a path through all nodes.
    let sparse = Known::blocks(1, 10, 100, 2, 0.3).edges.into_iter().map(|edge| (edge.0, edge.1));
    let known = Known::of_pairs(sparse.chain((1..1000).map(|node| (node - 1, node))), []);
    let scratch = Scratch::with(known.text());
    for (method, k) in ["bayes", "leiden", "osfcm", "spa", "rough", "fuzzy"]
        .into_iter()
        .flat_map(|method| [(method, 7), (method, 70)])
    {
        let result = scratch.json(&format!("detect g --algo {method} -k {k} --disjoint"));
        let homes = Vec::from_iter(rows(&result).iter().map(|row| &row["community"]));
        let inside =
            known.edges.iter().filter(|edge| homes[edge.0 as usize] == homes[edge.1 as usize]);
        let lines = inside
            .map(|edge| format!("{} {}\n", edge.0, edge.1))
            .chain((0..1000).map(|node| format!("{node}\n")));
        assert_eq!(
            scratch.write("inside", String::from_iter(lines)).json("info inside")["components"],
            k,
            "{method}"
        );
    }
}

#[test]
fn strays_count_as_communities_unless_the_rest_would_stay_undivided() {
    let scratch = Scratch::new();
    scratch.write("g", scratch.read("karate.txt") + "x y\n");
    let sizes = |k: usize| {
        Vec::from_iter(
            communities(&scratch.json(&format!("detect g -k {k} --disjoint")))
                .iter()
                .map(|each| number(&each["size"])),
        )
    };
    assert!(sizes(3)[2] == 2.0 && sizes(2)[1] > 10.0);
    assert!(scratch.ok("detect g -k 2").err.contains("no edge between them"));
}

#[test]
fn communities_are_named_after_their_own_leaders() {
    let scratch = Scratch::new();
    let result = scratch.json("detect karate.txt --communities c.csv");
    let firsts: BTreeSet<_> = communities(&result)
        .iter()
        .map(|each| each["name"].as_str().unwrap().split(", ").next().unwrap())
        .collect();
    assert_eq!(firsts, BTreeSet::from(["1", "34"]));
    let table = scratch.read("c.csv");
    assert!(table.starts_with(
        "community,size,core,boundary,name,level,parent,stability,p_value,q_value,significant\n"
    ));
    assert_eq!(table.lines().count(), 3);
}
