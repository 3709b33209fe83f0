//! The methods that use layers, attributes and text: `mocbt`, `acdm` and `fuzzy-fcan`.

use rand::RngExt;

use crate::support::*;

/// 600 nodes in four groups that links barely show. `words`, `kinds.csv` and `numbers.csv` each hint at them.
fn faint_groups() -> Scratch {
    let (scratch, mut rng) = (Scratch::with(edge_lines(&planted(4, 150, 1, 2))), rng(2));
    let mut hint = |node: u32, rate: f64| {
        if rng.random_bool(rate) { node / 150 } else { rng.random_range(0..4) }
    };
    let mut table =
        |head: &str, cell: &mut dyn FnMut(u32, u32, u32) -> String, columns: u32, rate: f64| {
            let row = |node: u32| {
                (0..columns).fold(node.to_string(), |row, column| {
                    row + &cell(node, column, hint(node, rate))
                }) + "\n"
            };
            head.to_owned() + &(0..600).map(row).collect::<String>()
        };
    let header = |columns: u32| {
        (0..columns).fold("node".to_owned(), |head, column| format!("{head},c{column}")) + "\n"
    };
    scratch.write(
        "words",
        table(
            "",
            &mut |node, column, group| {
                format!(
                    " {}{}",
                    ["Ant", "bee", "cow", "dog"][group as usize],
                    (node + 7 * column) % 10
                )
            },
            16,
            0.6,
        ),
    );
    scratch.write("kinds.csv", table(&header(8), &mut |_, _, group| format!(",v{group}"), 8, 0.7));
    scratch.write(
        "numbers.csv",
        table(
            &header(16),
            &mut |_, column, group| format!(",{}.5", u32::from(group == column % 4)),
            16,
            0.8,
        ),
    );
    scratch.write("truth", table("", &mut |_, _, group| format!(" g{group}"), 1, 1.0));
    scratch
}

#[test]
fn content_finds_what_links_alone_do_not() {
    let scratch = faint_groups();
    for method in ["mocbt", "acdm", "fuzzy-fcan"] {
        let line = format!("detect g --algo {method} -k 4 --truth truth");
        assert!(score(&scratch.json(&line), "nmi") < 0.3, "{method}");
        for content in ["--text words", "--attributes kinds.csv", "--attributes numbers.csv"] {
            let result = scratch.json(&format!("{line} {content}"));
            assert!(score(&result, "nmi") > 0.8, "{method} {content}: {}", result["scores"]);
            assert_eq!(result, scratch.json(&format!("{line} {content} --threads 3")), "{method}");
        }
    }
}

#[test]
fn the_count_is_found_and_communities_are_described() {
    let scratch = faint_groups();
    for method in ["mocbt", "acdm"] {
        let result =
            scratch.json(&format!("{method} g --text words --attributes kinds.csv --truth truth"));
        assert_eq!(count(&result), 4, "{method}");
        let first =
            &result["communities"][rows(&result)[0]["community"].as_u64().unwrap() as usize];
        assert!(
            first["words"][0].as_str().unwrap().starts_with("ant")
                && first["attributes"][0].as_str().unwrap().ends_with("=v0"),
            "{first}"
        );
    }
}

#[test]
fn an_attribute_that_is_the_truth_is_never_used() {
    let scratch = faint_groups();
    scratch.write("a.csv", "node,group\n".to_owned() + &scratch.read("truth").replace(' ', ","));
    for method in methods() {
        let found = |flags: &str| {
            scratch.json(&format!("detect g --algo {method} -k 4 {flags}"))["memberships"].clone()
        };
        assert_eq!(found("--attributes a.csv --truth-attribute group"), found(""), "{method}");
    }
}

#[test]
fn trust_matches_a_sum_by_hand() {
    let scratch = Scratch::with(lines("layer source target;1 a b;1 b c;2 a b;2 a c;2 b c;2 c d"));
    scratch.ok("mocbt g --trust t.csv");
    // An edge has (common + 1) / √(k k) in each layer, and a–c has half of 1 / √1 from the first.
    let [ab, ac, bc, cd] = [
        0.5_f64.sqrt() + 1.0,
        0.5 + 2.0 / 6.0_f64.sqrt(),
        0.5_f64.sqrt() + 2.0 / 6.0_f64.sqrt(),
        1.0 / 3.0_f64.sqrt(),
    ];
    let written = scratch.read("t.csv");
    assert_eq!(written.lines().count(), 5);
    for (line, (pair, trust)) in written.lines().skip(1).zip([
        ("a,b,", 1.0),
        ("a,c,", ac / ab),
        ("b,c,", bc / ab),
        ("c,d,", cd / bc),
    ]) {
        assert_close(line.strip_prefix(pair).unwrap().parse().unwrap(), trust, 1e-6);
    }
    scratch.fails("detect g --trust t.csv", &["mocbt"]);
}

#[test]
fn layers_and_attributes_can_be_weighed_or_left_out() {
    let scratch = Scratch::with(lines(TRIANGLES));
    scratch
        .write("h", lines("a d;a e;d e;b c;b f;c f"))
        .write("a.csv", lines("node,side;a,x;d,x;e,x;b,y;c,y;f,y"));
    let found = |flags: &str| {
        groups(&scratch.json(&format!("mocbt g h -k 2 --disjoint --attributes a.csv {flags}")))
    };
    assert_eq!(found("--set layer.h=0.1 --set attributes=0"), "a b c|d e f");
    assert_eq!(found("--set layer.g=0.1 --set attributes=0"), "a d e|b c f");
    assert_eq!(found("--set layer.h=0.1 --set structure=0 --set attribute.side=1"), "a d e|b c f");
    scratch.write("hostile", "a b -1\n").fails("mocbt g hostile", &["negative", "hostile"]);
    scratch.fails("mocbt g h --set layer.work=2", &["no layer"]);
    scratch.fails("mocbt g h --set layer.g=-1", &["layer.g"]);
}

#[test]
fn a_community_reaches_far_from_its_core() {
    // A band of 40 nodes, each joined to the next two, whose weights fall from one end.
    let band = (0..40).flat_map(|u| [1, 2].map(|step| format!("{u} {} {}\n", u + step, 200 - u)));
    let scratch = Scratch::with(band.collect::<String>());
    let result = scratch.json("mocbt g --no-finish");
    assert!(
        result["communities"][0]["size"].as_u64().unwrap() > 20
            && result["communities"][0]["core_node"].is_string()
    );
}

#[test]
fn the_published_form_finds_groups_whose_attributes_match() {
    let scratch = Scratch::with(edge_lines(&planted(4, 32, 7, 2)));
    let row = |node: u32| format!("{node},a{0},b{0}\n", node / 32);
    scratch
        .write("a.csv", "node,first,group\n".to_owned() + &(0..128).map(row).collect::<String>());
    let result = scratch.json("mocbt g --as-published --attributes a.csv --truth-attribute group");
    assert_eq!((count(&result), score(&result, "nmi")), (4, 1.0));
}

#[test]
fn the_f_score_rises_with_the_match_rate() {
    let plan = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/mocbt-paper.toml");
    let outcome = Scratch::new().run_words(["bench", plan, "--format", "json"], "");
    let groups: Vec<serde_json::Value> = serde_json::from_str(&outcome.out).unwrap();
    let scores: Vec<f64> =
        groups.iter().map(|group| number(&group["measures"]["f_score"]["mean"])).collect();
    let (with, without): (Vec<_>, Vec<_>) = scores.chunks(2).map(|pair| (pair[0], pair[1])).unzip();
    assert!(
        without.iter().all(|&score| score <= 0.7) && with[0] < with[4] && with[7] >= 0.95,
        "{with:?} {without:?}"
    );
}

#[test]
fn acdm_limits_its_nodes_only_from_links_alone() {
    let path: String = (0..1000).map(|node| format!("{node} {}\n", node + 1)).collect();
    let scratch = Scratch::with(path);
    scratch.fails("acdm g --set most_nodes=1000", &["1000 nodes", "--set most_nodes=1001"]);
    scratch.json("acdm g --set most_nodes=1001 --set epochs=0");
    scratch.write("words", "0 red fox\n1 red hen\n2 blue hen\n3 blue fox\n");
    scratch.json("acdm g --text words --set most_nodes=1000 --set epochs=0");
}

#[test]
fn acdm_learns_and_reports_on_held_back_labels() {
    let scratch = faint_groups();
    let result = scratch.json("acdm g --text words --labels truth");
    let estimates = &result["method"]["estimates"];
    assert!(
        count(&result) == 4
            && estimates["held_back_labels"] == 120
            && number(&estimates["held_back_accuracy"]) > 0.9,
        "{estimates}"
    );
    assert!(number(&estimates["loss"][29]) < 0.7 * number(&estimates["loss"][0]));
    assert_close(
        number(&estimates["attention_shares"]["text"])
            + number(&estimates["attention_shares"]["structure"]),
        1.0,
        1e-5,
    );

    // Labels that mean nothing can be learnt by heart, but not predicted.
    scratch.write(
        "noise",
        (0..600_u64)
            .map(|node| format!("{node} g{}\n", rng(node).random_range(0..4)))
            .collect::<String>(),
    );
    assert!(
        number(
            &scratch.json("acdm g --text words --labels noise")["method"]["estimates"]["held_back_accuracy"]
        ) < 0.4
    );
}
