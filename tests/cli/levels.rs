//! Results with several levels, which are never pooled.

use serde_json::{Value, json};

use crate::support::*;

const SQUARES: &str = "1 2;3 4;5 6;7 8;1 3;2 4;5 7;6 8;4 5";

/// Each row's node, community and level: four pairs at level 2, and then two squares at level 1.
fn memberships() -> impl Iterator<Item = (u32, u32, u32)> {
    [2, 1].into_iter().flat_map(|level| (0..8).map(move |node| (node + 1, node * level / 4, level)))
}

fn scratch() -> Scratch {
    let scratch = Scratch::with(lines(SQUARES));
    let csv: String = memberships()
        .map(|(node, community, level)| {
            let parent = if level == 1 { String::new() } else { (community / 2).to_string() };
            format!("{node},{community},1.0,,core,{level},{parent}\n")
        })
        .collect();
    let mut rows: Vec<Value> = memberships()
        .map(|(node, community, level)| {
            json!({"node": node.to_string(), "community": community, "membership": 1.0, "confidence": null, "region": "core", "level": level})
        })
        .collect();
    // JSON says which level is chosen, wherever its rows stand.
    rows.reverse();
    let levels = json!([{"level": 1, "chosen": false}, {"level": 2, "chosen": true}]);
    scratch
        .write("r.csv", format!("node,community,membership,confidence,region,level,parent\n{csv}"))
        .write("r.json", json!({"schema": 1, "levels": levels, "memberships": rows}).to_string())
        .write("t", lines("1 a;2 a;3 a;4 a;5 b;6 b;7 b;8 b"));
    scratch
}

#[test]
fn each_level_is_scored_by_itself() {
    let scratch = scratch();
    for name in ["r.csv", "r.json"] {
        let line = format!("score g {name} --truth t");
        let result = scratch.json(&line);
        assert_eq!((count(&result), &result["level"]), (4, &json!(2)));
        let levels = result["levels"].as_array().unwrap().iter();
        let levels: Vec<_> = levels
            .map(|each| json!([each["level"], each["communities"], each["chosen"]]))
            .collect();
        assert_eq!(levels, [json!([1, 2, false]), json!([2, 4, true])]);
        assert_eq!(result["levels"][0]["nmi"], 1.0);
        assert_close(number(&result["levels"][1]["nmi"]), 2.0 / 3.0, 1e-12);
        assert!(scratch.ok(&line).out.contains("level  communities  modularity"));
        let csv = scratch.ok(&format!("{line} -f csv")).out;
        let ends = [",estimated,level,communities", ",2,4", ",1,2"];
        assert!(
            csv.lines().count() == 3 && csv.lines().zip(ends).all(|(row, end)| row.ends_with(end))
        );
    }
}

#[test]
fn a_level_can_be_chosen() {
    let scratch = scratch();
    let result = scratch.json("score g r.csv --truth t --level 1");
    assert_eq!((score(&result, "nmi"), &result["levels"]), (1.0, &json!([])));
    let home = |flags: &str| {
        scratch.json(&format!("explain g r.json 8 {flags}"))["communities"][0]["community"].clone()
    };
    assert_eq!([home(""), home("--level 1")], [3, 1]);
    scratch.ok("view g r.csv --level 1");
    assert!(scratch.read("r.html").contains("2 communities from r.csv"));
    scratch.fails("score g r.csv --level 3", &["no level 3", "1, 2"]);
    scratch.fails("score g t --level 1", &["no level 1", "--all-levels"]);
}

#[test]
fn a_column_called_level_divides_a_table_only_if_nodes_recur() {
    let scratch = scratch();
    let rows: String = memberships()
        .map(|(node, community, level)| format!("{node},{community},{level}\n"))
        .collect();
    assert_eq!(
        count(&scratch.write("r", format!("node,community,level\n{rows}")).json("score g r")),
        4
    );
    let staff: String =
        (0..8).map(|node| format!("{},{},{}\n", node + 1, node / 4, node % 3)).collect();
    let result =
        scratch.write("r", format!("id,cluster,level\n{staff}")).json("score g r --truth t");
    assert_eq!((score(&result, "nmi"), &result["level"]), (1.0, &Value::Null));
}

#[test]
fn a_tree_of_infomap_has_its_top_level_first() {
    let scratch = scratch();
    let paths = ["1:1:1", "1:1:2", "1:2:1", "1:2:2", "2:1", "2:2", "2:3", "2:4"];
    let tree: String =
        paths.iter().zip(1..).map(|(path, id)| format!("{path} 0.1 \"{id}\" {id}\n")).collect();
    scratch.write("r", format!("# path flow name node_id\n{tree}*Links undirected\n1 2 0.1\n"));
    let result = scratch.json("score g r --truth t");
    assert_eq!((score(&result, "nmi"), &result["levels"][1]["communities"]), (1.0, &json!(3)));
    scratch
        .write("deep", format!("{}1 0.1 \"1\" 1\n", "1:".repeat(101)))
        .fails("score g deep", &["limit of 100"]);
    assert_eq!(scratch.json("score g r --level 2")["communities"][2]["community"], "1:2");
}
