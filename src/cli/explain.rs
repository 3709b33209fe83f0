//! `uncnet explain`.

use std::path::PathBuf;

use uncnet::analysis::explain;
use uncnet::{Result, write};

use super::TextOrJson;
use super::input::{LayoutArgs, LevelArgs, NetworkArgs};
use super::terminal::Terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The network, or - for standard input
    file: PathBuf,
    /// Its communities: a result of uncnet or of another tool
    result: PathBuf,
    /// The node's name
    #[arg(allow_negative_numbers = true)]
    node: String,
    /// The format to print
    #[arg(short, long, value_enum, default_value_t)]
    format: TextOrJson,
    #[command(flatten)]
    level: LevelArgs,
    #[command(flatten)]
    layout: LayoutArgs,
    #[command(flatten)]
    network: NetworkArgs,
}

pub fn run(args: &Args, terminal: &Terminal) -> Result<()> {
    args.network.paths([&args.file, &args.result])?;
    let network = args.network.read(std::slice::from_ref(&args.file), terminal)?.network;
    let result = args.layout.read_result(&args.result, args.level, &network, terminal)?;
    result.warnings.iter().for_each(|warning| terminal.warn(warning));
    let explanation = explain(&network, &result, &args.node)?;
    terminal.print(|out| match args.format {
        TextOrJson::Table => write::text::explanation(out, &explanation),
        TextOrJson::Json => write::json(out, &explanation),
    })
}
