//! Where a command's result goes: standard output, or files in the format of their extensions.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use uncnet::write::{Listing, OutputFile, Picture, Staged};
use uncnet::{Error, Result};

use super::Format;
use super::terminal::Terminal;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// Write the result to a .csv, .json or .txt file instead of printing it; may be repeated. Communities can
    /// also be drawn in a .html page or a .svg figure, and saved as .gexf, .graphml, .gmt, .cmty or .clu
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// The format to print, and that of an output file with another extension [default: table]
    #[arg(short, long)]
    format: Option<Format>,
}

/// The formats that only a file can have.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Drawing {
    Html,
    Svg,
    Gexf,
    Graphml,
    Gmt,
    Cmty,
    Clu,
    /// The table with nothing left out.
    #[value(skip)]
    Text,
}

impl Drawing {
    /// Those that need a layout.
    pub const PICTURES: &[Self] = &[Self::Html, Self::Svg, Self::Gexf, Self::Graphml];

    pub fn write(self, picture: &Picture, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Html => picture.write_html(out),
            Self::Svg => picture.write_svg(out),
            Self::Gexf => picture.write_gexf(out),
            Self::Graphml => picture.write_graphml(out),
            _ => unreachable!("only pictures come here"),
        }
    }
}

/// Paths that were checked before the work.
pub struct Outputs<'a> {
    printed: Option<Format>,
    files: Vec<(OutputFile, Format)>,
    drawings: Vec<(OutputFile, Drawing)>,
    /// The inputs, and the outputs so far.
    taken: Vec<&'a Path>,
}

/// A further file of a command, and what writes it.
pub type Extra<'a> = (Option<&'a OutputFile>, &'a dyn Fn(&mut dyn Write) -> io::Result<()>);

pub fn format_of<F: ValueEnum>(path: &Path) -> Option<F> {
    F::from_str(path.extension()?.to_str()?, true).ok()
}

pub fn unknown_format(path: &Path, help: &str) -> Error {
    Error::request(format!("the format of {} is not known", path.display()), help)
}

impl OutputArgs {
    pub fn check<'a>(&'a self, inputs: Vec<&'a Path>) -> Result<Outputs<'a>> {
        self.check_with(inputs, &[Drawing::Text])
    }

    /// For a command that can make these `drawings`.
    pub fn check_with<'a>(
        &'a self,
        inputs: Vec<&'a Path>,
        drawings: &[Drawing],
    ) -> Result<Outputs<'a>> {
        let (dashes, paths): (Vec<&PathBuf>, Vec<_>) =
            self.output.iter().partition(|path| path.as_os_str() == "-");
        // A format that no file needed is meant for standard output.
        let spare = self.format.filter(|_| {
            paths.iter().all(|path| {
                format_of::<Format>(path).is_some() || format_of::<Drawing>(path).is_some()
            })
        });
        let printed = if paths.is_empty() || !dashes.is_empty() {
            Some(self.format.unwrap_or(Format::Table))
        } else {
            spare
        };
        let mut outputs =
            Outputs { printed, files: Vec::new(), drawings: Vec::new(), taken: inputs };
        for path in paths {
            let file = outputs.open(path)?;
            let is_plain = path
                .extension()
                .map_or(file.is_stream(), |extension| extension.eq_ignore_ascii_case("txt"));
            match (
                format_of(path),
                format_of(path).or(self.format).or(is_plain.then_some(Format::Table)),
            ) {
                (Some(drawing), _) if drawings.contains(&drawing) => {
                    outputs.drawings.push((file, drawing))
                }
                (None, Some(Format::Table)) if drawings.contains(&Drawing::Text) => {
                    outputs.drawings.push((file, Drawing::Text))
                }
                (None, Some(format)) => outputs.files.push((file, format)),
                _ => {
                    return Err(unknown_format(
                        path,
                        &format!(
                            "end its name in .csv, .json, .txt{}, or give --format",
                            endings(drawings)
                        ),
                    ));
                }
            }
        }
        Ok(outputs)
    }
}

fn endings(drawings: &[Drawing]) -> String {
    drawings
        .iter()
        .filter_map(Drawing::to_possible_value)
        .map(|value| format!(", .{}", value.get_name()))
        .collect()
}

impl<'a> Outputs<'a> {
    /// For a command that makes nothing but drawings.
    pub fn of_drawings(paths: &'a [PathBuf], inputs: Vec<&'a Path>) -> Result<Self> {
        let mut outputs =
            Self { printed: None, files: Vec::new(), drawings: Vec::new(), taken: inputs };
        for path in paths {
            let drawing = format_of(path)
                .filter(|drawing| Drawing::PICTURES.contains(drawing))
                .ok_or_else(|| {
                    unknown_format(
                        path,
                        &format!("end its name in one of{}", &endings(Drawing::PICTURES)[1..]),
                    )
                })?;
            let file = outputs.open(path)?;
            outputs.drawings.push((file, drawing));
        }
        Ok(outputs)
    }

    fn open(&mut self, path: &'a Path) -> Result<OutputFile> {
        let file = OutputFile::check(path, &self.taken)?;
        self.taken.push(path);
        Ok(file)
    }

    /// Checks the path of a further file, if one was asked for.
    pub fn extra(&mut self, path: &'a Option<PathBuf>) -> Result<Option<OutputFile>> {
        path.as_deref().map(|path| self.open(path)).transpose()
    }

    pub fn includes(&self, format: Format) -> bool {
        self.files.iter().map(|file| file.1).chain(self.printed).any(|used| used == format)
    }

    pub fn draws(&self, drawing: Drawing) -> bool {
        self.drawings.iter().any(|file| file.1 == drawing)
    }

    pub fn write_listing<R: Iterator<Item = impl serde::Serialize>>(
        &self,
        terminal: &Terminal,
        listing: &Listing,
        records: impl Fn() -> R,
    ) -> Result<()> {
        let write = |out: &mut dyn Write, format| match format {
            Format::Table => listing.write_table(out, records()),
            Format::Json => listing.write_json(out, records()),
            Format::Csv => listing.write_csv(out, records()),
        };
        let (headline, head) = (listing.headline.clone(), listing.head.clone());
        let whole = Listing { headline, head, most_shown: usize::MAX, ..*listing };
        self.write_with(terminal, &listing.headline, &[], write, |out, _| {
            whole.write_table(out, records())
        })
    }

    /// Writes every file, and then prints the result or else `headline`.
    pub fn write_with(
        &self,
        terminal: &Terminal,
        headline: &str,
        extras: &[Extra],
        write: impl Fn(&mut dyn Write, Format) -> io::Result<()>,
        draw: impl Fn(&mut dyn Write, Drawing) -> io::Result<()>,
    ) -> Result<()> {
        // A file holds the whole result, so a table that is only a summary has the rows below it.
        let whole = |out: &mut dyn Write, format| match format {
            Format::Table => {
                write(out, format).and_then(|()| writeln!(out))?;
                write(out, Format::Csv)
            }
            _ => write(out, format),
        };
        let results = self.files.iter().map(|(file, format)| file.stage(|out| whole(out, *format)));
        let drawings =
            self.drawings.iter().map(|(file, drawing)| file.stage(|out| draw(out, *drawing)));
        let extras = extras.iter().filter_map(|&(file, write)| Some(file?.stage(write)));
        Staged::commit_all(results.chain(drawings).chain(extras))?;
        match self.printed {
            Some(format) => terminal.print(|out| write(out, format)),
            None => {
                terminal.note(headline);
                Ok(())
            }
        }
    }
}
