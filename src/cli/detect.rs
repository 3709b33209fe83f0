//! `uncnet detect`, and the commands named after methods.

use std::io::Write;
use std::path::PathBuf;

use clap::ValueEnum;
use uncnet::methods::{Levels, Method, Scale, Stop};
use uncnet::read::Input;
use uncnet::write::{self, Report};
use uncnet::{DEFAULT_SEED, Error, Options, Result, Run};

use super::Format;
use super::input::{NetworkArgs, TruthArgs};
use super::outputs::{Drawing, Extra, OutputArgs, format_of, unknown_format};
use super::terminal::Terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The network, or - for standard input. Several files are layers
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    method: MethodArgs,
    #[command(flatten)]
    extent: ExtentArgs,
    #[command(flatten)]
    result: ResultArgs,
    #[command(flatten)]
    truth: TruthArgs,
    #[command(flatten)]
    network: NetworkArgs,
}

/// The arguments of a command that is named after a family of methods.
#[derive(clap::Args)]
pub struct FamilyArgs {
    /// The method, with or without its family's name; --help lists them, the default first
    #[arg(short, long, value_name = "NAME")]
    method: Option<String>,
    #[command(flatten)]
    args: Args,
}

impl FamilyArgs {
    pub fn run(&self, family: &str, terminal: &Terminal) -> Result<()> {
        let name = self.method.as_deref().map_or(family.to_owned(), |method| {
            format!("{family}-{}", method.trim_start_matches(family).trim_start_matches('-'))
        });
        run(&name, &self.args, terminal)
    }
}

#[derive(clap::Args)]
pub struct MethodArgs {
    /// Find exactly this many communities
    #[arg(short, value_name = "N", conflicts_with = "resolution")]
    k: Option<usize>,
    /// Higher gives more, smaller communities [default: auto; 1 for leiden]
    #[arg(short, long, value_name = "R|auto", value_parser = resolution, allow_negative_numbers = true)]
    resolution: Option<Scale>,
    /// Set a parameter of the method
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<(String, f64)>,
    /// Take the consensus of this many seeds; confidence is then the share of runs
    #[arg(long, value_name = "N", default_value_t = 1)]
    runs: usize,
    /// The random seed
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    pub seed: u64,
    /// Give each node only its strongest community
    #[arg(long)]
    disjoint: bool,
    /// Stop before the finish that merges and mends a paper's clusters
    #[arg(long)]
    no_finish: bool,
    /// Follow the method's paper, without our repairs
    #[arg(long)]
    as_published: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Levels and significance")]
struct ExtentArgs {
    /// Give this level of the hierarchy as the result; 1 is the coarsest
    #[arg(long, value_name = "N", conflicts_with = "all_levels")]
    level: Option<usize>,
    /// Give every level, each community with its parent
    #[arg(long)]
    all_levels: bool,
    /// Test each community's stability and significance [default: on for bayes]
    #[arg(long, overrides_with = "no_significance")]
    significance: bool,
    /// Leave those tests out
    #[arg(long)]
    no_significance: bool,
}

impl ExtentArgs {
    fn added_to(&self, options: Options) -> Options {
        let unnumbered = if self.all_levels { Levels::All } else { Levels::Chosen };
        let significance = (self.significance || self.no_significance).then_some(self.significance);
        Options { levels: self.level.map_or(unnumbered, Levels::One), significance, ..options }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
struct ResultArgs {
    #[command(flatten)]
    output: OutputArgs,
    /// Write the scores alone to a .json or .csv file
    #[arg(long, value_name = "FILE")]
    scores: Option<PathBuf>,
    /// Write a row for each community, with its name, size and significance, to this CSV file
    #[arg(long, value_name = "FILE")]
    communities: Option<PathBuf>,
    /// With mocbt: write the network of trust to this CSV file
    #[arg(long, value_name = "FILE")]
    trust: Option<PathBuf>,
    /// Also list the communities that a node narrowly missed
    #[arg(long)]
    candidates: bool,
    /// In CSV, .gmt and .cmty, put no apostrophe before names that a spreadsheet would run as formulas
    #[arg(long)]
    raw_names: bool,
}

fn resolution(text: &str) -> Result<Scale, String> {
    if text == "auto" {
        Ok(Scale::Auto)
    } else {
        text.parse()
            .map(Scale::Resolution)
            .map_err(|_| "give a number such as 0.5, or auto".to_owned())
    }
}

pub fn setting(text: &str) -> Result<(String, f64), String> {
    let (name, value) =
        text.split_once('=').ok_or("give NAME=VALUE; `uncnet algos` lists the names")?;
    Ok((name.trim().to_owned(), value.trim().parse().map_err(|_| "the value must be a number")?))
}

impl MethodArgs {
    pub fn options(&self, method: &'static Method) -> Options {
        let stop = match (self.as_published, self.no_finish) {
            (false, false) => Stop::Finished,
            (false, true) => Stop::Unfinished,
            (true, false) => Stop::Published,
            (true, true) => Stop::PublishedUnfinished,
        };
        let scale = self.k.map(Scale::Count).or(self.resolution);
        Options {
            scale,
            set: self.set.clone(),
            stop,
            runs: self.runs,
            disjoint: self.disjoint,
            ..Options::new(method)
        }
    }
}

pub fn run(method: &str, args: &Args, terminal: &Terminal) -> Result<()> {
    let options = args.extent.added_to(args.method.options(Method::named(method)?));
    options.check()?;
    let ResultArgs { ref output, ref scores, ref communities, ref trust, candidates, raw_names } =
        args.result;
    let mut outputs = output.check_with(
        args.network.paths(args.files.iter().chain(&args.truth.truth))?,
        &[Drawing::value_variants(), &[Drawing::Text]].concat(),
    )?;
    let (scores_file, trust_file) = (outputs.extra(scores)?, outputs.extra(trust)?);
    let communities_file = outputs.extra(communities)?;
    if trust.is_some() && !options.method.layers {
        return Err(Error::request(
            format!("{} makes no network of trust", options.method.name),
            "use --algo mocbt, or leave out --trust",
        ));
    }
    let scores_format = |path: &PathBuf| {
        format_of::<Format>(path)
            .filter(|&format| format != Format::Table)
            .ok_or_else(|| unknown_format(path, "end its name in .csv or .json"))
    };
    let scores_format = scores.as_ref().map(scores_format).transpose()?;

    let mut input = args.network.read(&args.files, terminal)?;
    let truth = args.truth.read(&mut input.network, terminal)?;
    let run = Run::new(args.method.seed).reporting_to(terminal);
    let mut detection = uncnet::detect(&input.network, &options, run)
        .map_err(|error| placed(error, &input, options.method))?;
    detection.warnings.extend(truth.iter().flat_map(|truth| truth.warnings.clone()));
    if truth.is_some() && input.network.labels.is_some() && options.method.labels {
        detection.warnings.push("the scores against the truth include nodes whose labels were learnt from; the held-back accuracy does not".to_owned());
    }
    detection.warnings.iter().for_each(|warning| terminal.warn(warning));
    // These were printed on reading.
    detection.warnings.splice(0..0, input.account.warnings.clone());

    let truth = truth.as_ref().map(|truth| &truth.cover);
    let report = Report {
        network: &input.network,
        detection: &detection,
        truth,
        scores: Default::default(),
        candidates,
        raw_names,
    };
    if outputs.draws(Drawing::Clu) && detection.cover.overlapping_nodes() > 0 {
        terminal.warn("a .clu file holds only each node's strongest community");
    }
    let is_guarded = outputs.includes(Format::Csv)
        || [Drawing::Gmt, Drawing::Cmty].into_iter().any(|list| outputs.draws(list));
    if is_guarded && report.guarded_names() > 0 {
        terminal.warn("names that a spreadsheet would run as formulas have a leading apostrophe; --raw-names leaves it out");
    }
    let write_scores = |out: &mut dyn Write| match scores_format {
        Some(Format::Csv) => report.write_scores_csv(out, &input.account.file),
        _ => write::json(out, report.scores()),
    };
    let write = |out: &mut dyn Write, format| match format {
        Format::Table => report.write_table(out),
        Format::Json => report.write_json(out),
        Format::Csv => report.write_csv(out),
    };
    let extras: [Extra; 3] = [
        (communities_file.as_ref(), &|out| report.write_communities_csv(out)),
        (scores_file.as_ref(), &write_scores),
        (trust_file.as_ref(), &|out| report.write_trust(out)),
    ];
    let picture =
        std::cell::LazyCell::new(|| report.picture(super::view::file_name(&input.account.file)));
    outputs.write_with(terminal, &report.headline(), &extras, write, |out, drawing| match drawing {
        Drawing::Text => report.write_text(out),
        Drawing::Gmt => report.write_gmt(out),
        Drawing::Cmty => report.write_cmty(out),
        Drawing::Clu => report.write_clu(out),
        _ => drawing.write(&picture, out),
    })
}

/// Points a refusal of negative weights at the first of them.
fn placed(error: Error, input: &Input, method: &Method) -> Error {
    match (error, input.account.first_negative.clone()) {
        (Error::Request { cause, help }, Some((file, line)))
            if !method.signed && input.network.graph.is_signed() =>
        {
            Error::Input { file, line: Some(line), cause, help }
        }
        (error, _) => error,
    }
}
