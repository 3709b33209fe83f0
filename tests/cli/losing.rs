//! Nothing is lost: no file of the user's, and no part of a result.

use crate::support::*;

const SMALL: &str = "generate lfr --nodes 200 --degree 10 --max-degree 20 -o .";

#[test]
fn a_generator_replaces_only_what_it_wrote() {
    let scratch = Scratch::empty();
    scratch.write("edges.txt", "1 2\n").fails(SMALL, &["edges.txt", "--force"]);
    assert!(scratch.read("edges.txt") == "1 2\n" && !scratch.path("truth.txt").exists());
    scratch.ok(&format!("{SMALL} --force"));
    let first = scratch.read("edges.txt");
    scratch.ok(&format!("{SMALL} --seed 2"));
    assert_ne!(scratch.read("edges.txt"), first);

    // Files without a receipt may be written again as they are.
    std::fs::remove_file(scratch.path(".generated-by-uncnet")).unwrap();
    scratch.fails(SMALL, &["--force"]);
    scratch.ok(&format!("{SMALL} --seed 2"));
    scratch.write("truth.txt", scratch.read("truth.txt") + "201 1\n");
    scratch.fails(&format!("{SMALL} --seed 2"), &["truth.txt", "--force"]);
}

#[test]
fn other_chosen_names_are_replaced_only_by_force() {
    for (line, name) in [
        ("datasets dolphins", "dolphins.txt"),
        ("view karate.txt karate.truth.txt", "karate.truth.html"),
    ] {
        let scratch = Scratch::new();
        scratch.write(name, "mine").fails(line, &[name, "--force"]);
        assert_eq!(scratch.read(name), "mine");
        scratch.ok(&format!("{line} --force"));
        assert_ne!(scratch.read(name), "mine");
        scratch.ok(line);
    }
}

#[cfg(target_os = "linux")]
fn shell(scratch: &Scratch, script: &str) -> std::process::Output {
    let mut command = std::process::Command::new("sh");
    command.args(["-c", script, env!("CARGO_BIN_EXE_uncnet")]).current_dir(scratch.path(""));
    command.output().unwrap()
}

#[cfg(target_os = "linux")]
#[test]
fn descriptors_are_written_to_where_the_shell_left_them() {
    let scratch = Scratch::with(lines(TRIANGLES));
    let rows = scratch.ok("detect g -f csv").out;
    std::os::unix::fs::symlink("/dev/stdout", scratch.path("link.csv")).unwrap();
    for path in ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "link.csv", "/dev/fd/7 7>&1"] {
        let format = if path == "link.csv" { "" } else { "-f csv" };
        let run = format!("\"$0\" detect g {format} -o {path}");
        shell(&scratch, &format!("(echo a; {run}; echo b) > log; ({run}) >> log"));
        assert_eq!(scratch.read("log"), format!("a\n{rows}b\n{rows}"), "{path}");
    }
    assert_eq!(shell(&scratch, "\"$0\" detect g -o /dev/stdout >> g").status.code(), Some(2));
    assert_eq!(scratch.read("g"), lines(TRIANGLES));
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_leaves_no_temporary_file() {
    use std::os::unix::process::ExitStatusExt;

    let scratch = Scratch::with(lines(TRIANGLES));
    // Nobody reads the pipe, so the command waits with r.csv staged.
    shell(&scratch, "mkfifo pipe.json");
    let is_staged = || {
        std::fs::read_dir(scratch.path("")).unwrap().flatten().any(|entry| {
            entry.file_name().to_string_lossy().starts_with(".uncnet")
                && entry.metadata().is_ok_and(|file| file.len() > 0)
        })
    };
    let mut child =
        scratch.command("detect g -q -o r.csv -o pipe.json".split(' ')).spawn().unwrap();
    while !is_staged() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    shell(&scratch, &format!("kill -TERM {}", child.id()));
    assert_eq!(child.wait().unwrap().signal(), Some(15));
    assert!(!is_staged() && !scratch.path("r.csv").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_an_error_with_its_own_status() {
    let script = "ulimit -v 400000; \"$0\" generate lfr --threads 1 --nodes 90000000 -o big";
    let output = shell(&Scratch::empty(), script);
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(3), "{message}");
    assert!(message.starts_with("error: out of memory") && message.contains("help: "));
}

#[test]
fn a_sweep_retries_what_failed_and_fails_if_all_did() {
    let scratch = Scratch::new();
    let line = "bench --graph karate.txt --algo leiden --repeats 3 -o runs.csv";
    let outcome = scratch.run(&format!("{line} --timeout 1e-9"));
    assert!(outcome.code == Some(1) && outcome.err.contains("no run succeeded"), "{}", outcome.err);
    assert!(!scratch.run(&format!("{line} --timeout 1e-9")).err.contains("retrying"));
    assert!(scratch.ok(line).err.contains("retrying 3"));

    let whole = scratch.read("runs.csv");
    scratch.write("runs.csv", whole.replacen(",ok,", ",failed,", 1));
    assert!(scratch.ok(line).err.contains("retrying 1"));
    let again = scratch.read("runs.csv");
    assert_eq!(again.matches(",ok,").count(), 3);
    assert!(again.lines().skip(2).eq(whole.lines().skip(2)));
    assert_eq!(scratch.run("bench --graph karate.txt -k 99").code, Some(1));
}

#[test]
fn a_text_file_holds_the_whole_result_and_the_printed_summary_is_none() {
    let scratch = Scratch::with(edge_lines(&planted(20, 30, 6, 0)));
    let printed = scratch.ok("detect g --algo leiden").out;
    scratch.ok("detect g --algo leiden -o r.txt -o r.csv");
    for cut in [" more;", " more\n"] {
        assert!(printed.contains(cut) && !scratch.read("r.txt").contains(cut));
    }
    assert_eq!(scratch.json("score g r.txt"), scratch.json("score g r.csv"));
    scratch.write("screen", printed).fails("score g screen", &["summary that uncnet prints"]);
    for line in ["score g r.csv", "similarity karate.txt"] {
        assert!(scratch.ok(line).out.contains(" more;"));
        scratch.ok(&format!("{line} -o s.txt"));
        assert!(!scratch.read("s.txt").contains(" more;"));
    }
}

#[test]
fn the_steps_of_an_evolution_are_not_pooled() {
    let scratch = Scratch::with(lines(TRIANGLES));
    scratch.write("h", lines(JOINED)).ok("evolve g h -o e.csv -o e.json -o e.txt");
    for name in ["e.csv", "e.json", "e.txt"] {
        scratch.fails(&format!("score g {name}"), &["more than one step"]);
    }
    let rows = scratch.read("e.csv");
    let first: Vec<&str> = rows.lines().filter(|row| !row.starts_with("h,")).collect();
    assert_eq!(
        score(&scratch.write("one", first.join("\n")).json("score g one"), "modularity"),
        0.5
    );
}

#[test]
fn numbers_that_are_off_by_one_are_named_as_the_cause() {
    let scratch = Scratch::with(lines("1 2;2 3;1 3;4 5;5 6;4 6;3 4"));
    let warning = |rows: &str| scratch.write("t", lines(rows)).ok("score g t").err;
    assert!(warning("0 a;1 a;2 a;3 b;4 b;5 b").contains("each one less than the network's"));
    assert!(warning("2 a;3 a;4 a;5 b;6 b;7 b").contains("each one more than the network's"));
    assert!(!warning("1 a;2 a;3 a;4 b;5 b;6 b;7 b").contains("shifted"));
    scratch.write("a.csv", lines("node,age;0,5;1,5;2,5;3,7;4,7;5,7"));
    assert!(scratch.ok("info g --attributes a.csv").err.contains("shifted"));
}

#[test]
fn lists_and_partitions_read_back() {
    let odd = "\"Ann Lee\",=b;=b,\"c,d\";\"Ann Lee\",\"c,d\";group,\"#e\";\"#e\",\"f\tg\";group,\"f\tg\";alone";
    let shuffled = "*Vertices 6;1 f;2 a;3 e;4 b;5 d;6 c;*Edges;1 2;2 3;1 3;4 5;5 6;4 6";
    for network in
        [odd, shuffled, "0 1;1 2;0 2;3 4;4 5;3 5", "10 20;20 30;10 30;5 7;7 9;5 9", "1 1;2 2"]
    {
        let scratch = Scratch::with(lines(network));
        scratch.ok("detect g --algo leiden -o r.json -o r.gmt -o r.cmty -o r.clu");
        let nodes = &scratch.json("info g")["nodes"];
        for name in ["r.gmt", "r.cmty", "r.clu"] {
            let result = scratch.json(&format!("score g r.json --truth {name}"));
            assert_eq!(
                (score(&result, "nmi"), &result["scores"]["truth_nodes"]),
                (1.0, nodes),
                "{name}"
            );
        }
    }
    let scratch = Scratch::with(lines(shuffled));
    scratch.ok("detect g -o r.gmt -o r.cmty -o r.clu");
    assert_eq!(scratch.read("r.clu"), lines("*Vertices 6;0;0;0;1;1;1"));
    assert_eq!(scratch.read("r.cmty"), "a\te\tf\nb\tc\td\n");
    assert!(scratch.read("r.gmt").starts_with("community_0\tuncnet bayes\ta\te\tf\n"));
    assert!(
        Scratch::with(lines(BOWTIE))
            .ok("detect g -o r.clu")
            .err
            .contains("only each node's strongest")
    );
}
