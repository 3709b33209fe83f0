//! Output files that are written whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// A path that was found writable, and is none of the inputs.
#[derive(Debug)]
pub struct OutputFile {
    name: String,
    /// With links followed, so that the file is replaced and not the link.
    path: PathBuf,
    /// A device or a pipe, which cannot be replaced.
    is_stream: bool,
}

/// Content that is on disk, but not yet under its name.
#[must_use]
pub struct Staged<'a>(&'a OutputFile, Option<NamedTempFile>);

impl OutputFile {
    /// Checks `path` before the work starts. `taken` are the inputs and the other outputs.
    ///
    /// # Errors
    /// If it cannot be written, or is one of `taken`.
    pub fn check(path: &Path, taken: &[&Path]) -> Result<Self> {
        let kind = fs::metadata(path).ok();
        let is_stream = kind.as_ref().is_some_and(|kind| !kind.is_file() && !kind.is_dir());
        let output = Self {
            name: path.display().to_string(),
            path: if is_stream { path.to_owned() } else { resolved(path) },
            is_stream,
        };
        if is_stream {
            return Ok(output);
        }
        let stdin = Path::new("/dev/stdin");
        if taken.iter().any(|&other| {
            resolved(if other == Path::new("-") { stdin } else { other }) == output.path
        }) {
            return Err(Error::request(
                format!("{} is also an input or another output, and would be lost", output.name),
                "give the output a name of its own",
            ));
        }
        if kind.is_some() || output.name.ends_with(std::path::is_separator) {
            File::options().append(true).open(path).map_err(|error| output.fault(error))?;
        }
        output.temporary().map_err(|error| output.fault(error))?;
        Ok(output)
    }

    /// Writes the content beside the file. [`Staged::commit`] then puts it in place.
    ///
    /// # Errors
    /// If writing fails, which leaves any earlier file as it was.
    pub fn stage(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Staged<'_>> {
        let fill = |file: &File| {
            let mut out = BufWriter::new(file);
            write(&mut out).and_then(|()| out.flush())
        };
        let staged = match self.is_stream {
            true => File::create(&self.path).and_then(|file| fill(&file)).map(|()| None),
            false => self.temporary().and_then(|file| fill(file.as_file()).map(|()| Some(file))),
        };
        staged.map(|file| Staged(self, file)).map_err(|error| self.fault(error))
    }

    fn temporary(&self) -> io::Result<NamedTempFile> {
        // Made as any new file is, since the library's own would be private to the user.
        let folder = self.path.parent().unwrap_or(Path::new("."));
        let file = tempfile::Builder::new()
            .prefix(".uncnet")
            .make_in(folder, |path| File::create_new(path))?;
        if let Ok(earlier) = fs::metadata(&self.path) {
            file.as_file().set_permissions(earlier.permissions())?;
        }
        Ok(file)
    }

    fn fault(&self, source: io::Error) -> Error {
        Error::Io { action: "write", file: self.name.clone(), source }
    }
}

impl Staged<'_> {
    /// Puts nothing in place until all of `files` are written.
    ///
    /// # Errors
    /// If writing or renaming fails.
    pub fn commit_all(files: impl Iterator<Item = Result<Self>>) -> Result<()> {
        files.collect::<Result<Vec<_>>>()?.into_iter().try_for_each(Self::commit)
    }

    /// Puts the content under its name, in one step.
    ///
    /// # Errors
    /// If renaming fails.
    pub fn commit(self) -> Result<()> {
        let Self(output, file) = self;
        file.map_or(Ok(()), |file| {
            file.persist(&output.path).map(drop).map_err(|error| output.fault(error.error))
        })
    }
}

/// The one name of a file that may not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let in_real_folder = || {
        Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| path.to_owned())
}
