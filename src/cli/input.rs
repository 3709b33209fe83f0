//! The flags that say how to read a network and its communities.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use uncnet::network::Repeats;
use uncnet::read::{
    self, Columns, Communities, Decimal, Delimiter, FORMATS, Format, Input, ListLayout,
    ReadOptions, Source, TableOptions, Transform, Window,
};
use uncnet::{Error, Network, Result};

use super::terminal::Terminal;

/// A parser for one of a few words.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    let value =
        |word: String| choices.iter().find(|choice| choice.0 == word).expect("clap checked it").1;
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).map(value)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading the network")]
pub struct NetworkArgs {
    /// The file's format [default: found from its content]
    #[arg(long, value_name = "FORMAT", value_parser = PossibleValuesParser::new(FORMATS.iter().map(|format| format.name)))]
    input_format: Option<String>,
    /// What the columns mean, from source, target, weight, time, layer and skip
    #[arg(long, value_name = "A,B,...")]
    columns: Option<Columns>,
    /// What separates fields: space, tab, comma, semicolon or a character
    #[arg(long, value_name = "CHAR")]
    delimiter: Option<Delimiter>,
    /// The characters that start a comment line; '' for none [default: #%]
    #[arg(long, value_name = "CHARS")]
    comment: Option<String>,
    /// The first row names the columns
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// The first row is data
    #[arg(long)]
    no_header: bool,
    /// The decimal mark; the other one then groups thousands
    #[arg(long, value_name = "MARK", value_parser = one_of(&[("point", Decimal::Point), ("comma", Decimal::Comma)]))]
    decimal: Option<Decimal>,
    /// Edges have a direction
    #[arg(long, conflicts_with = "undirected")]
    directed: bool,
    /// Edges have no direction, whatever the format says
    #[arg(long)]
    undirected: bool,
    /// Drop the weights
    #[arg(long)]
    unweighted: bool,
    /// The name of the column or edge attribute that is the weight
    #[arg(long, value_name = "COLUMN", conflicts_with = "unweighted")]
    weight: Option<String>,
    /// Turn distances or e-values into weights: 1/x, -log10(x) or 1-x
    #[arg(long, value_name = "HOW", conflicts_with = "unweighted", value_parser = one_of(Transform::ALL))]
    weight_transform: Option<Transform>,
    /// The sheet of a workbook that holds the edges [default: the first that is no table of nodes]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// What becomes of a repeated pair; auto adds weights up, and counts unweighted pairs once
    #[arg(long, value_name = "RULE", default_value = "auto",
          value_parser = one_of(&[("auto", Repeats::Auto), ("sum", Repeats::Sum), ("max", Repeats::Max), ("mean", Repeats::Mean)]))]
    repeats: Repeats,
    /// Cut times into windows of this length, such as 3600 or 7d
    #[arg(long, value_name = "LENGTH")]
    window: Option<Window>,
    /// One more layer, matched by node name
    #[arg(long, value_name = "FILE")]
    layer: Vec<PathBuf>,
    /// A table of node attributes, with a header
    #[arg(long, value_name = "FILE")]
    pub attributes: Option<PathBuf>,
    /// Lines of a node and its words
    #[arg(long, value_name = "FILE")]
    text: Option<PathBuf>,
    /// Lines of a node and the topics that it follows
    #[arg(long, value_name = "FILE")]
    topics: Option<PathBuf>,
    /// Known classes of some nodes, for acdm to learn from
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
}

fn either(yes: bool, no: bool) -> Option<bool> {
    (yes || no).then_some(yes)
}

impl NetworkArgs {
    /// Every path that is read, with the command's own `files`. Standard input can be read only once.
    pub fn paths<'a>(
        &'a self,
        files: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Vec<&'a Path>> {
        let paths: Vec<&Path> = files
            .into_iter()
            .chain(&self.layer)
            .chain(&self.attributes)
            .chain(&self.text)
            .chain(&self.topics)
            .chain(&self.labels)
            .map(PathBuf::as_path)
            .collect();
        if paths.iter().filter(|&&path| path == Path::new("-")).count() > 1 {
            return Err(Error::request(
                "only one input can be standard input",
                "give the others as files",
            ));
        }
        Ok(paths)
    }

    /// `files` and the further layers, in the order given.
    pub fn layer_files<'a>(&'a self, files: &'a [PathBuf]) -> impl Iterator<Item = &'a PathBuf> {
        files.iter().chain(&self.layer)
    }

    pub fn read(&self, files: &[PathBuf], terminal: &Terminal) -> Result<Input> {
        self.read_with(files, false, terminal)
    }

    /// Reads a network whose few times, if it has no window, are each a step.
    pub fn read_steps(&self, files: &[PathBuf], terminal: &Terminal) -> Result<Input> {
        self.read_with(files, true, terminal)
    }

    fn read_with(&self, files: &[PathBuf], each_time: bool, terminal: &Terminal) -> Result<Input> {
        let options = ReadOptions {
            format: self.input_format.as_deref().and_then(Format::named),
            table: TableOptions {
                delimiter: self.delimiter,
                comment: self.comment.clone(),
                header: either(self.header, self.no_header),
                decimal: self.decimal,
            },
            columns: self.columns.clone(),
            directed: either(self.directed, self.undirected),
            unweighted: self.unweighted,
            weight: self.weight.clone(),
            transform: self.weight_transform,
            sheet: self.sheet.clone(),
            repeats: self.repeats,
            window: self.window,
            each_time,
        };
        let sources =
            self.layer_files(files).map(|path| Source::open(path)).collect::<Result<_>>()?;
        let mut input = read::network_from(sources, &options)?;
        if let Some(path) = &self.attributes {
            input.add_attributes(&Source::open(path)?)?;
        }
        if let Some(path) = &self.text {
            input.add_text(&Source::open(path)?)?;
        }
        if let Some(path) = &self.topics {
            input.add_topics(&Source::open(path)?)?;
        }
        if let Some(path) = &self.labels {
            input.add_labels(&Source::open(path)?)?;
        }
        terminal.note(&input.account.to_string());
        input.account.warnings.iter().for_each(|warning| terminal.warn(warning));
        Ok(input)
    }
}

const LAYOUTS: &[(&str, ListLayout)] =
    &[("nodes", ListLayout::Nodes), ("communities", ListLayout::Communities)];

#[derive(clap::Args)]
pub struct LayoutArgs {
    /// Whether a line of communities is a node with its communities, or a community with its nodes
    #[arg(long, value_name = "LAYOUT", value_parser = one_of(LAYOUTS))]
    truth_format: Option<ListLayout>,
    /// The same for the communities to score or explain, if they differ from the truth
    #[arg(long, value_name = "LAYOUT", value_parser = one_of(LAYOUTS))]
    result_format: Option<ListLayout>,
}

#[derive(Clone, Copy, clap::Args)]
pub struct LevelArgs {
    /// Take this level of a result that has several; 1 is the coarsest [default: the result's own choice]
    #[arg(long, value_name = "N")]
    level: Option<u32>,
}

impl LayoutArgs {
    pub fn read_result(
        &self,
        path: &Path,
        LevelArgs { level }: LevelArgs,
        network: &Network,
        terminal: &Terminal,
    ) -> Result<Communities> {
        read_communities(path, self.result_format.or(self.truth_format), level, network, terminal)
    }
}

fn read_communities(
    path: &Path,
    layout: Option<ListLayout>,
    level: Option<u32>,
    network: &Network,
    terminal: &Terminal,
) -> Result<Communities> {
    let communities = read::communities_at(&Source::open(path)?, network, layout, level)?;
    terminal.note(&communities.account);
    Ok(communities)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Scoring against a truth")]
pub struct TruthArgs {
    /// The true communities; used for scores alone, never for detection
    #[arg(long, value_name = "FILE")]
    pub truth: Option<PathBuf>,
    /// Take the truth from this node attribute
    #[arg(long, value_name = "NAME", conflicts_with = "truth")]
    truth_attribute: Option<String>,
    #[command(flatten)]
    pub layout: LayoutArgs,
}

impl TruthArgs {
    /// An attribute that is the truth is taken out of `network`, so that no method can see it.
    pub fn read(&self, network: &mut Network, terminal: &Terminal) -> Result<Option<Communities>> {
        if let Some(name) = &self.truth_attribute {
            let truth = read::communities_of_attribute(network, name)?;
            terminal.note(&truth.account);
            network.attributes.retain(|attribute| !attribute.name.eq_ignore_ascii_case(name));
            return Ok(Some(truth));
        }
        self.truth
            .as_deref()
            .map(|path| read_communities(path, self.layout.truth_format, None, network, terminal))
            .transpose()
    }
}
