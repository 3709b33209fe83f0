//! One run of a sweep or a check. It has a process of its own, so that it can be stopped, and can
//! run out of memory, without ending the rest.

use std::io::Read;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use clap::Parser;
use uncnet::generate::Generator;
use uncnet::methods::{METHODS, Method};
use uncnet::scores::{Assessment, ScoreOptions, mixing};
use uncnet::sweep::{Case, Measures, Outcome};
use uncnet::{Error, Result, Run};

use super::detect::{MethodArgs, setting};
use super::input::{NetworkArgs, TruthArgs};
use super::terminal::Terminal;

#[derive(Parser)]
#[command(name = "run", no_binary_name = true, disable_help_flag = true)]
pub struct Args {
    #[arg(long, required_unless_present = "generate", conflicts_with = "generate")]
    file: Option<PathBuf>,
    #[arg(long)]
    generate: Option<String>,
    /// A parameter of the generator
    #[arg(long, value_parser = setting)]
    with: Vec<(String, f64)>,
    #[arg(long, default_value = METHODS[0].name)]
    algo: String,
    #[command(flatten)]
    method: MethodArgs,
    #[command(flatten)]
    truth: TruthArgs,
    #[command(flatten)]
    network: NetworkArgs,
}

/// The flags that stand for `case`.
fn flags(case: &Case) -> Result<Vec<String>> {
    let generator = case.get("generate").map(Generator::named).transpose()?;
    let flag = |(name, value): &(String, String)| {
        Ok(match (name.as_str(), value.as_str()) {
            _ if generator.is_some_and(|generator| {
                generator.parameters.iter().any(|parameter| parameter.name == name)
            }) =>
            {
                Some(format!("--with={name}={}", super::generate::value(name, value)?.1))
            }
            (_, "false") => None,
            ("k", _) => Some(format!("-k={value}")),
            (_, "true") => Some(format!("--{}", name.replace('_', "-"))),
            _ => Some(name.strip_prefix("set.").map_or_else(
                || format!("--{}={value}", name.replace('_', "-")),
                |name| format!("--set={name}={value}"),
            )),
        })
    };
    case.0.iter().filter_map(|option| flag(option).transpose()).collect()
}

/// Checks all of `case` that can be checked without running it.
pub fn check(case: &Case) -> Result<()> {
    let args = Args::try_parse_from(flags(case)?).map_err(|error| {
        let text = error.to_string();
        let lines = text.trim_start_matches("error: ").lines().map(str::trim).take_while(|line| !line.starts_with("Usage") && !line.starts_with("For more"));
        Error::request(lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" "), "a plan's options are the flags of detect and generate, with file or generate for the graph")
    })?;
    args.method.options(Method::named(&args.algo)?).check()?;
    case.paths().try_for_each(|path| {
        std::fs::metadata(path).map(drop).map_err(|source| Error::Io {
            action: "read",
            file: path.display().to_string(),
            source,
        })
    })
}

/// Why no graph can have the parameters of `case`, if it has a generator that refuses them.
pub fn refusal(case: &Case) -> Option<Error> {
    let args = Args::try_parse_from(flags(case).ok()?).ok()?;
    Generator::named(args.generate.as_ref()?).ok()?.settings(&args.with).err()
}

/// Runs `case` in a child process.
pub fn spawn(case: &Case, timeout: Option<f64>) -> Result<Outcome> {
    let fault = |source| Error::Io { action: "run", file: "uncnet".to_owned(), source };
    let mut command = Command::new(std::env::current_exe().map_err(fault)?);
    command
        .args(["run-case", "--quiet", &format!("--threads={}", rayon::current_num_threads())])
        .args(flags(case)?);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(fault)?;
    // The child ends when this pipe closes, so it cannot outlive a killed sweep.
    let _lifeline = child.stdin.take();
    let (mut out, mut err) = child.stdout.take().zip(child.stderr.take()).expect("both are piped");
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        // The result is short enough to wait in its pipe.
        let (mut result, mut message) = (String::new(), String::new());
        let _ = err.read_to_string(&mut message).and_then(|_| out.read_to_string(&mut result));
        let _ = sender.send((result, message));
    });
    let patience = timeout
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .unwrap_or(Duration::MAX);
    let Ok((result, message)) = receiver.recv_timeout(patience) else {
        child.kill().and_then(|()| child.wait()).map_err(fault)?;
        return Ok(Outcome::TimedOut(patience.as_secs_f64()));
    };
    let status = child.wait().map_err(fault)?;
    // A hang-up, Ctrl-C or a scheduler's notice is meant for the whole sweep, and is no fault of this run.
    #[cfg(unix)]
    if matches!(std::os::unix::process::ExitStatusExt::signal(&status), Some(1 | 2 | 15)) {
        return Err(Error::request(
            "the run was interrupted",
            "run the same command again to resume",
        ));
    }
    Ok(serde_json::from_str(&result).map(Outcome::Done).unwrap_or_else(|_| {
        Outcome::Failed(
            message
                .lines()
                .find(|line| !line.is_empty() && !line.starts_with("warning: "))
                .map_or_else(
                    || format!("it ended with {status}"),
                    |line| line.trim_start_matches("error: ").to_owned(),
                ),
        )
    }))
}

/// The child's side.
pub fn run(args: &Args, terminal: &Terminal) -> Result<()> {
    std::thread::spawn(|| {
        let _ = std::io::stdin().read(&mut [0]);
        std::process::exit(2);
    });
    let options = args.method.options(Method::named(&args.algo)?);
    let run = Run::new(args.method.seed);
    let (network, truth) = match &args.generate {
        Some(name) => Generator::named(name)?
            .generate(&args.with, run)
            .map(|made| (made.network, Some(made.truth)))?,
        None => {
            let mut network = args.network.read(args.file.as_slice(), terminal)?.network;
            let truth = args.truth.read(&mut network, terminal)?;
            (network, truth.map(|truth| truth.cover))
        }
    };
    let start = Instant::now();
    let cover = uncnet::detect(&network, &options, run)?.cover;
    let seconds = start.elapsed().as_secs_f64();
    let assessment = Assessment::new(&network, &cover, truth.as_ref(), ScoreOptions::default());
    let measures = Measures {
        nodes: network.graph.node_count(),
        edges: network.graph.edge_count(),
        mixing: truth.and_then(|truth| mixing(&network.graph, &truth)),
        communities: cover.community_count(),
        scores: assessment
            .scores
            .by_name()
            .into_iter()
            .filter_map(|(name, score)| Some((name, score?)))
            .collect(),
        estimated: assessment.estimated.into_iter().map(str::to_owned).collect(),
        seconds,
    };
    terminal.print(|out| uncnet::write::json(out, &measures))
}
