//! Where a command's result goes: standard output, or files in the format of their extensions.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use uncnet::write::{Listing, OutputFile, Staged};
use uncnet::{Error, Result};

use super::Format;
use super::terminal::Terminal;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// Write the result to a .csv, .json or .txt file instead of printing it; may be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// The format to print, and that of an output file with another extension [default: table]
    #[arg(short, long)]
    format: Option<Format>,
}

/// Paths that were checked before the work.
pub struct Outputs<'a> {
    printed: Option<Format>,
    files: Vec<(OutputFile, Format)>,
    /// The inputs, and the outputs so far.
    taken: Vec<&'a Path>,
}

/// A further file of a command, and what writes it.
pub type Extra<'a> = (Option<&'a OutputFile>, &'a dyn Fn(&mut dyn Write) -> io::Result<()>);

pub fn format_of(path: &Path) -> Option<Format> {
    Format::from_str(path.extension()?.to_str()?, true).ok()
}

pub fn unknown_format(path: &Path, help: &str) -> Error {
    Error::request(format!("the format of {} is not known", path.display()), help)
}

impl OutputArgs {
    pub fn check<'a>(&'a self, inputs: Vec<&'a Path>) -> Result<Outputs<'a>> {
        let (dashes, paths): (Vec<&PathBuf>, Vec<_>) =
            self.output.iter().partition(|path| path.as_os_str() == "-");
        // A format that no file needed is meant for standard output.
        let spare = self.format.filter(|_| paths.iter().all(|path| format_of(path).is_some()));
        let printed = if paths.is_empty() || !dashes.is_empty() {
            Some(self.format.unwrap_or(Format::Table))
        } else {
            spare
        };
        let mut outputs = Outputs { printed, files: Vec::new(), taken: inputs };
        for path in paths {
            let file = outputs.open(path)?;
            let is_plain =
                path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt"));
            let format = format_of(path).or(self.format).or(is_plain.then_some(Format::Table));
            let format = format.ok_or_else(|| {
                unknown_format(path, "end its name in .csv, .json or .txt, or give --format")
            })?;
            outputs.files.push((file, format));
        }
        Ok(outputs)
    }
}

impl<'a> Outputs<'a> {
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

    pub fn write_listing<R: Iterator<Item = impl serde::Serialize>>(
        &self,
        terminal: &Terminal,
        listing: &Listing,
        records: impl Fn() -> R,
    ) -> Result<()> {
        self.write(terminal, &listing.headline, &[], |out, format| match format {
            Format::Table => listing.write_table(out, records()),
            Format::Json => listing.write_json(out, records()),
            Format::Csv => listing.write_csv(out, records()),
        })
    }

    /// Writes every file, and then prints the result or else `headline`.
    pub fn write(
        &self,
        terminal: &Terminal,
        headline: &str,
        extras: &[Extra],
        write: impl Fn(&mut dyn Write, Format) -> io::Result<()>,
    ) -> Result<()> {
        // Nothing is put in place until everything is written.
        let results = self.files.iter().map(|(file, format)| file.stage(|out| write(out, *format)));
        let extras = extras.iter().filter_map(|&(file, write)| Some(file?.stage(write)));
        results
            .chain(extras)
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .try_for_each(Staged::commit)?;
        match self.printed {
            Some(format) => terminal.print(|out| write(out, format)),
            None => {
                terminal.note(headline);
                Ok(())
            }
        }
    }
}
