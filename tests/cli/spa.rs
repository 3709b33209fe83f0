//! Connection degrees, and what is built on them: `similarity`, `spa`, `predict` and `influence`.

use rand::RngExt;
use serde_json::{Value, json};

use crate::support::*;

#[track_caller]
fn assert_degree(pair: &Value, counts: [f64; 3], value: f64) {
    let all: f64 = counts.iter().sum();
    assert_eq!(["a", "b", "c"].map(|name| number(&pair[name])), counts.map(|count| count / all));
    assert_eq!(pair["trend"].as_f64(), (counts[2] > 0.0).then(|| counts[0] / counts[2]));
    assert_close(number(&pair["value"]), value, 1e-6);
}

#[test]
fn connection_degrees_match_sums_by_hand() {
    // c is shared. b is two hops from d and its neighbours are joined; so is a. d is two hops from a, and e is not.
    let tail = Scratch::with(lines("a b;b c;a c;c d;d e"));
    assert_degree(
        &tail.json("similarity g --pair a d")["pairs"][0],
        [1.0, 3.0, 1.0],
        (1.0 / 3.0 + 0.5 + 0.5 + 0.0 - 1.0) / 5.0,
    );
    // x is a friend of both, and y divides them. Through x and y, the leanings of u and v cancel.
    let signed =
        Scratch::with(lines("u x 1;v x 1;u y 1;v y -1;y z 1")).json("similarity g --pair u v");
    assert_degree(&signed["pairs"][0], [1.0, 2.0, 1.0], (0.5 - 1.0 / 3.0) / 4.0);
    assert_eq!(signed["measure"], "SNCD");

    let karate = Scratch::new().json("similarity karate.txt --pair 1 2 --pair 1 34 --keep-edge");
    assert_degree(&karate["pairs"][0], [9.0, 9.0, 0.0], 0.204_244);
    assert_degree(&karate["pairs"][1], [4.0, 10.0, 17.0], -0.193_033);
}

#[test]
fn topics_and_attributes_are_features_too() {
    let scratch = Scratch::with(lines("u f;v g"));
    scratch.write("t", lines("u jazz;u golf;v jazz;g golf"));
    // Jazz is shared, and all of v's friends follow golf. u, v and g are two hops from the other end, and f is not.
    let topical = scratch.json("similarity g --topics t --pair u v");
    assert_degree(&topical["pairs"][0], [1.0, 4.0, 1.0], (0.6 / 2.0 + 0.6 / 2.0 - 0.4) / 6.0);
    for table in [
        "topic,user;jazz,u;golf,u;jazz,v;golf,g",
        "user,topic,seen;u,jazz,1;u,golf,2;v,jazz,3;g,golf,4",
    ] {
        scratch.write("t.csv", lines(table));
        assert_eq!(
            scratch.json("similarity g --topics t.csv --pair u v")["pairs"],
            topical["pairs"]
        );
    }

    scratch.write("a.csv", lines("node,town,job,pet,age,height;u,Rome,cook,cat,20,150;v,Rome,poet,,21,160;f,Oslo,cook,cat,60,200"));
    assert_degree(
        &scratch.json("similarity g --attributes a.csv --pair u v")["pairs"][0],
        [2.0, 2.0, 1.0],
        0.2,
    );
    assert_eq!(
        scratch.json("similarity g --attributes a.csv --node u --nearest 1")["pairs"][0]["target"],
        "v"
    );
    scratch.fails("similarity g --by attributes", &["--attributes"]);
}

#[test]
fn pairs_come_from_edges_files_or_nearness() {
    let scratch = Scratch::new();
    let count = |line: &str| scratch.json(line)["pairs"].as_array().unwrap().len();
    assert_eq!(
        [
            count("similarity karate.txt"),
            count("similarity karate.txt --node 1"),
            count("similarity karate.txt --nearest 3")
        ],
        [78, 16, 102]
    );
    scratch.write("p.csv", (2..=34).map(|other| format!("1,{other}\n")).collect::<String>());
    let mut all =
        scratch.json("similarity karate.txt --pairs p.csv")["pairs"].as_array().unwrap().clone();
    all.sort_by(|a, b| number(&b["value"]).total_cmp(&number(&a["value"])));
    assert_eq!(
        scratch.json("similarity karate.txt --nearest 3 --node 1")["pairs"],
        json!(all[..3])
    );
    scratch.fails("similarity karate.txt --pair 1 99", &["no node"]);
    scratch.fails("similarity karate.txt --pair 1 1", &["twice"]);
}

#[test]
fn topics_divide_what_links_do_not_and_name_the_communities() {
    let scratch = Scratch::with(
        (0..16).flat_map(|u| (0..u).map(move |v| format!("{u} {v}\n"))).collect::<String>(),
    );
    scratch.write(
        "t",
        (0..16).map(|node| format!("{node} {}\n", ["jazz", "golf"][node % 2])).collect::<String>(),
    );
    for method in methods().filter(|name| name.starts_with("spa")) {
        let result = scratch.json(&format!("detect g --algo {method} --topics t"));
        assert_eq!(groups(&result), "0 2 4 6 8 10 12 14|1 3 5 7 9 11 13 15", "{method}");
        assert_eq!(
            [0, 1].map(|at| result["communities"][at]["topics"].clone()),
            [json!(["jazz"]), json!(["golf"])]
        );
    }
    assert!(scratch.ok("detect g --topics t").err.contains("does not use the topics"));
}

#[test]
fn records_with_missing_values_are_clustered_without_any_edge() {
    let mut rng = rng(3);
    let record = |node: u32| {
        let group = node % 3;
        let values = [
            format!("c{group}"),
            format!("d{group}"),
            format!("e{group}"),
            (10 * group + node % 2).to_string(),
            (50 - 20 * group).to_string(),
        ];
        let lost = [rng.random_range(0..5), rng.random_range(0..8)];
        (0..5).fold(node.to_string(), |row, at| {
            row + "," + if lost.contains(&at) { "" } else { &values[at] }
        }) + "\n"
    };
    let scratch = Scratch::with((0..90).map(|node| format!("{node}\n")).collect::<String>());
    scratch
        .write("a.csv", "node,c,d,e,x,y\n".to_owned() + &(0..90).map(record).collect::<String>());
    scratch
        .write("truth", (0..90).map(|node| format!("{node} g{}\n", node % 3)).collect::<String>());
    for flags in ["-k 3", "-k 3 --no-finish", "-k 3 --no-finish --set hierarchical=1"] {
        assert_eq!(
            score(
                &scratch.json(&format!(
                    "spa g --method threeway --attributes a.csv --truth truth {flags}"
                )),
                "ari"
            ),
            1.0,
            "{flags}"
        );
    }
}

#[test]
fn alpha_communities_are_updated_by_the_changed_edges() {
    let edges = planted(6, 30, 4, 1);
    let scratch = Scratch::with(edge_lines(&edges));
    scratch.write("h", edge_lines(&edges[25..]));
    let dynamic = scratch.json("evolve g h --algo spa-alpha --no-finish");
    assert_eq!(dynamic["steps"][1]["estimates"]["changed_edges"], 25);
    assert_same_step(
        &dynamic,
        &dynamic["steps"][1],
        &scratch.json("spa h --method alpha --no-finish"),
    );
}

#[test]
fn the_missing_edge_of_a_clique_is_predicted_with_its_sign() {
    let clique = |sign: fn(u32, u32) -> i32| {
        (0..8).flat_map(move |u| {
            (0..u)
                .filter(move |&v| (u, v) != (7, 0) && (u, v) != (2, 1))
                .map(move |v| format!("{u} {v} {}\n", sign(u, v)))
        })
    };
    let scratch = Scratch::with(clique(|_, _| 1).collect::<String>() + "7 x 1\nx y 1\n");
    let links = scratch.json("predict g --node 0")["links"].clone();
    assert_eq!(
        (&links[0]["target"], &links[0]["shared"], links.as_array().unwrap().len()),
        (&json!("7"), &json!(6), 1)
    );
    let best = scratch.ok("predict g -n 2 --format csv").out;
    assert!(
        best.lines().count() == 3 && best.contains("\n1,2,") && best.contains("\n0,7,"),
        "{best}"
    );

    scratch.write("camps", clique(|u, v| if u / 4 == v / 4 { 1 } else { -1 }).collect::<String>());
    let sign =
        |node| scratch.json(&format!("predict camps --node {node}"))["links"][0]["sign"].clone();
    assert_eq!([sign(0), sign(1)], [-1, 1]);
}

#[test]
fn evaluation_is_repeatable_and_finds_nothing_in_noise() {
    let scratch = Scratch::with(edge_lines(&planted(1, 600, 4, 0)));
    let trials = scratch.json("predict g --evaluate");
    trials["predictors"]
        .as_array()
        .unwrap()
        .iter()
        .for_each(|trial| assert_close(number(&trial["auc"]), 0.5, 0.06));
    assert_eq!(trials, scratch.json("predict g --evaluate --threads 5"));
    assert!(number(&scratch.json("predict football.txt --evaluate")["predictors"][3]["auc"]) > 0.8);
    scratch.fails("predict g --evaluate --hide 1", &["--hide"]);
}

/// The mean size of cascades from `seeds`, in which an edge succeeds with 1 over its target's degree.
fn simulate(rows: &[Vec<usize>], seeds: &[usize], runs: usize) -> f64 {
    let (mut rng, mut total) = (rng(5), 0);
    for _ in 0..runs {
        let (mut active, mut next) = (seeds.to_vec(), 0);
        while let Some(&node) = active.get(next) {
            for &other in &rows[node] {
                if rng.random_range(0..rows[other].len()) == 0 && !active.contains(&other) {
                    active.push(other);
                }
            }
            next += 1;
        }
        total += active.len();
    }
    total as f64 / runs as f64
}

#[test]
fn seeds_spread_as_far_as_those_of_simulated_greedy() {
    let edges = planted(4, 15, 2, 1);
    let mut rows = vec![Vec::new(); 60];
    edges
        .iter()
        .flat_map(|&(u, v)| [(u, v), (v, u)])
        .for_each(|(u, v)| rows[u as usize].push(v as usize));
    let mut greedy = Vec::new();
    for _ in 0..4 {
        let with = |node: usize| (simulate(&rows, &[&greedy[..], &[node]].concat(), 3000), node);
        greedy.push(
            (0..60)
                .filter(|node| !greedy.contains(node))
                .map(with)
                .max_by(|a, b| a.0.total_cmp(&b.0))
                .unwrap()
                .1,
        );
    }
    let result = Scratch::with(edge_lines(&edges)).json("influence g -k 4");
    let seeds: Vec<usize> = result["seeds"]
        .as_array()
        .unwrap()
        .iter()
        .map(|seed| seed["node"].as_str().unwrap().parse().unwrap())
        .collect();
    let [ours, theirs] = [seeds, greedy].map(|seeds| simulate(&rows, &seeds, 100_000));
    println!("spread {ours} beside greedy's {theirs}");
    assert!(ours >= 0.98 * theirs);
    assert_close(number(&result["spread"]), ours, 4.0 * number(&result["error"]));
}

#[test]
fn influence_finds_both_parts_when_cascades_reach_most_of_each() {
    // Two wheels, of 3000 and 1000 spokes, whose sets are too large to keep many of.
    let wheel = |hub: usize, spokes: usize| {
        (1..=spokes).map(move |spoke| {
            format!("{hub} {0}\n{0} {1}\n", hub + spoke, hub + spoke % spokes + 1)
        })
    };
    let scratch = Scratch::with(wheel(0, 3000).chain(wheel(5000, 1000)).collect::<String>());
    let result = scratch.json("influence g -k 2 -p 0.9");
    assert_eq!([&result["seeds"][0]["node"], &result["seeds"][1]["node"]], ["0", "5000"]);
    assert_close(number(&result["seeds"][0]["spread"]), 2998.0, 60.0);
    assert_close(number(&result["spread"]), 3997.0, 10.0);
}

#[test]
fn influence_follows_direction_weights_and_topics() {
    let scratch = Scratch::with(lines("a c 3;b c 1;c d 1"));
    let spread = |line: &str| scratch.json(line)["seeds"][0].clone();
    let first = spread("influence g --directed -k 1");
    assert_eq!(first["node"], "a");
    assert_close(number(&first["spread"]), 2.5, 0.03);
    assert_close(number(&spread("influence g -k 1 --probability 0.5")["spread"]), 2.5, 0.03);

    scratch
        .write("stars", lines("big 1;big 2;big 3;big 4;big 5;small x;small y;small z"))
        .write("t", lines("x jazz;y jazz;z jazz;1 golf"));
    assert_eq!(spread("influence stars -k 1")["node"], "big");
    assert_eq!(spread("influence stars -k 1 --topics t --topic jazz")["node"], "small");
    scratch.fails("influence stars -k 1 --topics t --topic jaz", &["jazz"]);
    scratch.fails("influence stars -k 11", &["10 nodes"]);
}
