//! Absurd options and a hostile machine: a clear error, never a panic, and no file lost.

use crate::support::*;

const ABSURD: [&str; 7] = ["0", "-1", "1e300", "nan", "4294967295", "18446744073709551615", ""];

#[test]
fn every_option_at_an_absurd_value_runs_or_is_refused() {
    let scratch = Scratch::with(lines(JOINED));
    scratch.write("h", lines(BOWTIE)).ok("detect g -o r.csv");
    let commands = [
        "detect g",
        "spa g",
        "score g r.csv",
        "explain g r.csv a",
        "view g r.csv",
        "info g",
        "evolve g h",
        "similarity g",
        "predict g",
        "predict g --evaluate",
        "influence g -k 1",
        "influence g",
        "datasets",
    ];
    for (index, command) in commands.into_iter().enumerate() {
        let help = scratch.ok(&format!("{command} -h")).out;
        // The flags that say how to read a network are the same everywhere.
        let own = help
            .split("Reading the network")
            .take(if index == 0 { 2 } else { 1 })
            .flat_map(str::lines);
        let flags = own
            .filter(|line| line.trim_start().starts_with('-'))
            .filter_map(|line| line.split_once(" <")?.0.split(' ').next_back());
        for (flag, value) in flags.flat_map(|flag| ABSURD.map(|value| (flag, value))) {
            let option = format!("{flag}={value}");
            let Outcome { code, err, .. } =
                scratch.run_words(command.split(' ').chain([option.as_str()]), "");
            assert!(
                code == Some(0) || (code == Some(2) && err.contains("error: ")),
                "{command} {option}: {err}"
            );
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_write_that_fails_leaves_every_earlier_file_as_it_was() {
    let scratch = Scratch::new();
    scratch.write("r.csv", "earlier").write("r.html", "earlier");
    std::os::unix::fs::symlink("/dev/full", scratch.path("full.svg")).unwrap();
    scratch.fails(
        "detect karate.txt -o r.csv -o r.html -o full.svg",
        &["cannot write full.svg", "No space"],
    );
    scratch.fails("detect karate.txt -o r.csv -o /proc/r.html", &["cannot write /proc/r.html"]);
    assert_eq!([scratch.read("r.csv"), scratch.read("r.html")], ["earlier"; 2]);
    assert!(
        !std::fs::read_dir(scratch.path("")).unwrap().any(|entry| entry
            .unwrap()
            .file_name()
            .to_string_lossy()
            .starts_with(".uncnet"))
    );
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_leaves_the_earlier_file() {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::ExitStatusExt;

    let scratch = Scratch::with(edge_lines(&planted(100, 50, 5, 2)));
    scratch.write("r.csv", "earlier");
    let mut child = scratch
        .command("detect g --runs 1000 -o r.csv".split(' '))
        .stderr(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -TERM {}", child.id())])
        .status()
        .unwrap();
    assert_eq!(
        (child.wait().unwrap().signal(), scratch.read("r.csv").as_str()),
        (Some(15), "earlier")
    );
}

#[test]
fn a_closed_pipe_ends_any_command_quietly() {
    for line in [
        "similarity karate.txt",
        "predict karate.txt --format json",
        "completions bash",
        "man",
        "datasets",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let scratch = Scratch::new();
        let output =
            scratch.command(line.split(' ').chain(["--quiet"])).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{line}");
    }
}
