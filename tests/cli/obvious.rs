//! Graphs with an obvious answer, and changes that must not alter an answer. ONMI scores them,
//! since NMI reads only the strongest memberships and would hide a collapse.

use rand::RngExt;
use serde_json::Value;

use crate::networks::*;
use crate::support::*;

#[track_caller]
fn assert_found(known: &Known, flags: &str, least: f64) -> Value {
    let result = known.detect(flags);
    let onmi = score(&result, "onmi");
    assert!(onmi >= least, "{flags}: ONMI {onmi} with {} communities", count(&result));
    assert!(memberships_per_node(&result) < 1.1, "{flags}");
    result
}

#[test]
fn cliques_come_back_whatever_their_number_and_sizes() {
    let with_large = |large: u32, small: usize| [vec![large], vec![5; small]].concat();
    let rings = [
        vec![5; 100],
        vec![4; 5],
        vec![4; 3000],
        with_large(200, 50),
        with_large(200, 500),
        with_large(60, 20),
        with_large(100, 2),
    ];
    for (sizes, seed) in rings.iter().flat_map(|sizes| [(sizes, 1), (sizes, 2)]) {
        assert_found(&Known::ring(sizes), &format!("--seed {seed}"), 0.999);
    }
    assert_found(&Known::ring(&[100, 5, 5]), "-k 3", 0.999);
}

#[test]
fn a_few_large_faint_blocks_are_found_as_well_as_with_their_count() {
    for (count, size, degree, mixing, least) in
        [(2, 3000, 20, 0.25, 0.85), (4, 3000, 10, 0.35, 0.65), (2, 500, 3, 0.05, 0.55)]
    {
        for seed in 1..3 {
            let known = Known::blocks(seed, count, size, degree, mixing);
            let found = score(&assert_found(&known, &format!("--seed {seed}"), least), "onmi");
            assert!(
                found > score(&known.detect(&format!("-k {count}")), "onmi") - 0.1,
                "{count} of {size}"
            );
        }
    }
}

#[test]
fn girvan_and_newmans_groups_are_found_with_seven_links_outside() {
    for seed in 1..13 {
        let known =
            Known::by_chance(
                seed,
                128,
                32,
                |u, v| if u / 32 == v / 32 { 9.0 / 31.0 } else { 7.0 / 96.0 },
            );
        let result = assert_found(&known, &format!("--seed {seed}"), 0.5);
        assert!((3..=6).contains(&count(&result)), "{seed}");
    }
}

#[test]
fn blocks_in_noise_are_found_and_the_rest_is_in_doubt() {
    for seed in 1..3 {
        let chance = |u: u32, v: u32| if v < 250 && u / 50 == v / 50 { 0.22 } else { 0.0035 };
        let mut known = Known::by_chance(seed, 2250, 50, chance);
        known.groups.truncate(250);
        let result = assert_found(&known, &format!("--seed {seed}"), 0.9);
        let is_noise = |row: &&Value| row["node"].as_str().unwrap().parse::<u32>().unwrap() >= 250;
        assert!(
            rows(&result).iter().filter(is_noise).filter(|row| row["region"] == "core").count()
                < 400
        );
        assert_eq!(significant(&result), 5);
    }
}

#[test]
fn blocks_of_correlations_are_found() {
    for (seed, (items, count)) in (1..).zip([(60, 3), (120, 2), (200, 10), (300, 5)]) {
        assert_eq!(
            significant(&assert_found(&Known::correlations(seed, items, count), "", 0.999)),
            count as usize
        );
    }
}

#[test]
fn one_heavy_edge_changes_nothing_but_at_its_ends() {
    let plain = Known::blocks(1, 12, 30, 12, 0.2);
    for (weight, edge) in [(50.0, 7), (1000.0, 300), (1e9, 900)] {
        let mut known = plain.clone();
        known.edges[edge].2 = weight;
        assert_found(&known, "", score(&plain.detect(""), "onmi") - 0.03);
    }
}

#[test]
fn scattered_weights_do_no_worse_than_leiden_at_its_best() {
    let mut rng = rng(1);
    // Twelve uniform draws add up to nearly a normal one.
    let lognormal = |_, _| (1.5 * ((0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0)).exp();
    let known = Known::blocks(1, 30, 50, 20, 0.1).weighted(lognormal);
    let leiden = [0.5, 1.0, 2.0, 4.0, 8.0]
        .map(|resolution| score(&known.detect(&format!("--algo leiden -r {resolution}")), "onmi"));
    assert_found(&known, "", leiden.into_iter().fold(0.0, f64::max) - 0.01);
}

#[test]
fn distant_blobs_of_nearest_neighbours_stay_whole_with_a_diagonal() {
    let mut rng = rng(1);
    let points = Vec::from_iter(
        (0..900).map(|point| [(); 8].map(|()| f64::from(point / 300 * 9) + rng.random::<f64>())),
    );
    let nearest = |point: &[f64; 8]| {
        let distance = |other: &u32| {
            (1e6 * point
                .iter()
                .zip(points[*other as usize])
                .map(|(a, b)| (a - b).powi(2))
                .sum::<f64>()) as u64
        };
        let mut others = Vec::from_iter(0..900);
        others.sort_by_cached_key(distance);
        others[..20].to_vec()
    };
    let lists = Vec::from_iter(points.iter().map(nearest));
    let pairs = (0..).zip(&lists).flat_map(|(u, list)| list.iter().map(move |&v| (u, v)));
    let mut known = Known::of_pairs(pairs, (0..900).map(|point| point / 300)).weighted(|u, v| {
        let shared =
            lists[u as usize].iter().filter(|other| lists[v as usize].contains(other)).count()
                as f64;
        shared / (40.0 - shared)
    });
    known.edges.extend((0..900).map(|node| (node, node, 1.0)));
    assert_found(&known, "", 0.999);
}

#[test]
fn a_hub_does_not_join_everything_because_its_edges_are_heavy() {
    let mut known = Known::blocks(1, 10, 30, 10, 0.15);
    known.edges.extend((0..300).step_by(4).map(|node| (node, 300, 30.0)));
    let result = known.detect("");
    assert!(count(&result) >= 10 && memberships_per_node(&result) < 1.1);
    assert!(rows(&result).iter().filter(|row| row["node"] == "300").count() <= 2);
    assert!(
        communities(&result)
            .iter()
            .filter(|each| each["name"].as_str().unwrap().starts_with("300"))
            .count()
            <= 1
    );
}

#[test]
fn every_method_ignores_units_a_diagonal_and_strays() {
    let known =
        Known::blocks(2, 6, 25, 12, 0.15).weighted(|u, v| f64::from((u + v) % 4 + 4) / 10.0);
    let (scratch, plain) = (known.scratch(), known.text());
    let changes = [
        known.clone().weighted(|u, v| f64::from((u + v) % 4 + 4) * 1e5).text(),
        plain.clone() + &String::from_iter((0..150).map(|node| format!("{node} {node} 1\n"))),
        plain.clone() + &String::from_iter((200..260).map(|node| format!("{node}\n"))),
        plain.clone()
            + &String::from_iter((200..400).map(|node| format!("{node} {} 0.5\n", node + 200))),
    ];
    for method in methods() {
        scratch.write("g", &plain).ok(&format!("detect g --algo {method} -o before.csv"));
        for (index, changed) in changes.iter().enumerate() {
            let result = scratch
                .write("g", changed)
                .json(&format!("detect g --algo {method} --truth before.csv"));
            let least = if method == "bayes" { 1.0 - 1e-9 } else { 0.95 };
            assert!(
                score(&result, "onmi") >= least,
                "{method}, change {index}: {}",
                score(&result, "onmi")
            );
        }
    }
}

#[test]
fn stray_pairs_leave_the_bundled_networks_as_they_were() {
    let scratch = Scratch::new();
    for (name, pairs) in [("karate", 10), ("football", 300), ("dolphins", 40)] {
        let before = count(&scratch.json(&format!("detect {name}.txt -o before.csv")));
        let strays =
            String::from_iter((0..pairs).map(|pair| format!("{} {}\n", 1000 + pair, 2000 + pair)));
        scratch.write("g", scratch.read(&format!("{name}.txt")) + &strays);
        let result = scratch.json("detect g --truth before.csv");
        assert_eq!(count(&result), before + pairs, "{name}");
        assert!(name == "dolphins" || score(&result, "onmi") > 0.999, "{name}");
    }
}

#[test]
fn no_method_finds_structure_in_a_random_graph() {
    let scratch = Known::blocks(1, 2, 500, 20, 0.5).scratch();
    for method in methods() {
        let result = scratch.json(&format!("detect g --algo {method} --resolution auto"));
        assert_eq!((count(&result), result["structure"].as_str()), (1, Some("none")), "{method}");
        assert!(rows(&result).iter().all(|row| row["confidence"].is_null()));
    }
}

#[test]
fn structure_near_the_limit_of_detection_is_divided_with_low_confidence() {
    let result = Known::blocks(1, 8, 150, 12, 0.6).detect("");
    assert!(count(&result) > 1 && result["structure"] != "none");
    let confidence = rows(&result).iter().map(|row| number(&row["confidence"]));
    assert!(confidence.sum::<f64>() < 0.85 * rows(&result).len() as f64);
}

/// Two replicas, rationed mending, long steps, moves in batches, and a sample for the null model.
#[test]
fn a_large_graph_gives_its_groups_on_any_number_of_threads() {
    let scratch = Known::blocks(1, 400, 200, 20, 0.3).scratch();
    let [one, two] =
        [1, 2].map(|threads| scratch.json(&format!("detect g --truth truth --threads {threads}")));
    assert!(one == two && score(&one, "onmi") > 0.99, "{}", one["scores"]);
    assert_eq!(significant(&one), 400);
}
