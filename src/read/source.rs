//! From a path to text, and from a place in the text to an error message.

use std::io::{self, Read};
use std::ops::{Deref, Range};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use quick_xml::events::Event;
use rayon::prelude::*;

use super::{packing, workbook};
use crate::error::{Error, Result};

/// Larger files are mapped, since copying them would take a fifth of the time to read a network.
const MAPPED_BYTES: u64 = 8 << 20;
const BYTES_PER_TASK: usize = 1 << 20;

type Bytes = Box<dyn Deref<Target = [u8]> + Send + Sync>;

/// The text of one input.
pub struct Source {
    name: String,
    /// Always UTF-8.
    bytes: Bytes,
    /// How it was unpacked and decoded.
    pub(super) notes: Vec<String>,
    /// The sheet's name, if it is one of a workbook.
    pub(super) sheet: Option<String>,
    /// The sheets after it.
    pub(super) later_sheets: Vec<Source>,
}

fn contents(path: &Path) -> io::Result<Bytes> {
    if std::fs::metadata(path)?.len() < MAPPED_BYTES {
        return Ok(Box::new(std::fs::read(path)?));
    }
    // SAFETY: the file must not change while it is read, as `Source::open` says.
    Ok(Box::new(unsafe { memmap2::Mmap::map(&std::fs::File::open(path)?) }?))
}

impl Source {
    /// Reads a file, or standard input for `-`. A large file is mapped into memory, and must not
    /// change while the source lives.
    ///
    /// # Errors
    /// If it cannot be read, or as [`Source::from_bytes`].
    pub fn open(path: &Path) -> Result<Self> {
        let (name, bytes) = if path == Path::new("-") {
            let mut bytes = Vec::new();
            (
                "standard input".to_owned(),
                io::stdin().read_to_end(&mut bytes).map(|_| Box::new(bytes) as Bytes),
            )
        } else {
            (path.display().to_string(), contents(path))
        };
        let bytes =
            bytes.map_err(|source| Error::Io { action: "read", file: name.clone(), source })?;
        Self::new(name, bytes)
    }

    /// Unpacks and decodes `bytes`. `name` appears in messages. The text of a workbook is its first sheet.
    ///
    /// # Errors
    /// If the bytes are a damaged or oversized archive, or not text.
    pub fn from_bytes(name: impl Into<String>, bytes: Vec<u8>) -> Result<Self> {
        Self::new(name.into(), Box::new(bytes))
    }

    fn empty(name: String) -> Self {
        let (notes, sheet, later_sheets) = Default::default();
        Self { name, bytes: Box::new(Vec::new()), notes, sheet, later_sheets }
    }

    fn new(name: String, mut bytes: Bytes) -> Result<Self> {
        let mut source = Self::empty(name);
        let refused = |source: &Self, (cause, help): packing::Refusal| source.error(cause, help);
        if let Some((unpacked, how)) =
            packing::unpack(&bytes).map_err(|why| refused(&source, why))?
        {
            bytes = Box::new(unpacked);
            source.notes.push(how.to_owned());
        }
        let Some(sheets) = workbook::sheets(&bytes).map_err(|why| refused(&source, why))? else {
            return match packing::binary(&bytes) {
                Some(why) => Err(refused(&source, why)),
                None => source.with_text(bytes),
            };
        };
        let mut sheets = sheets.into_iter().map(|(sheet, text)| {
            let name = format!("{}[{sheet}]", source.name);
            Self { sheet: Some(sheet), ..Self::empty(name) }.with_text(Box::new(text))
        });
        let is_empty = || {
            source
                .error("the workbook has no visible sheet with a value", "check that it was saved")
        };
        let first = sheets.next().ok_or_else(is_empty)??;
        Ok(Self { later_sheets: sheets.collect::<Result<_>>()?, ..first })
    }

    fn with_text(self, bytes: Bytes) -> Result<Self> {
        let mut source = self;
        let is_utf8 = bytes.par_chunks(BYTES_PER_TASK).all(<[u8]>::is_ascii)
            || str::from_utf8(&bytes).is_ok();
        source.bytes = if is_utf8 { bytes } else { Box::new(source.decode(&bytes)?.into_bytes()) };
        let tasks = source.text().as_bytes().par_chunks(BYTES_PER_TASK).enumerate();
        match tasks
            .filter_map(|(task, bytes)| Some(task * BYTES_PER_TASK + memchr::memchr(0, bytes)?))
            .min()
        {
            None => Ok(source),
            Some(offset) => Err(source.error_at(
                offset,
                "this is not plain text: it has a NUL character",
                "export it as CSV, and save UTF-16 text as UTF-8",
            )),
        }
    }

    fn decode(&mut self, bytes: &[u8]) -> Result<String> {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        let (text, encoding, damaged) = declared_encoding(bytes)
            .unwrap_or_else(|| detector.guess(None, Utf8Detection::Allow))
            .decode(bytes);
        if damaged {
            return Err(self
                .error(format!("this is not valid {} text", encoding.name()), "save it as UTF-8"));
        }
        self.notes.push(format!("decoded as {}", encoding.name()));
        Ok(text.into_owned())
    }

    /// The name used in messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the file's name has one of `extensions`, perhaps before another such as `.gz`.
    pub(super) fn is_named(&self, extensions: &[&str]) -> bool {
        let name = Path::new(&self.name).file_name().unwrap_or_default();
        name.to_string_lossy()
            .to_lowercase()
            .split('.')
            .skip(1)
            .any(|part| extensions.contains(&part))
    }

    /// The text, without a byte-order mark.
    pub(crate) fn text(&self) -> &str {
        // SAFETY: `new` checked or decoded the bytes. Checking here would cost a pass for every call.
        unsafe { str::from_utf8_unchecked(&self.bytes) }.trim_start_matches('\u{feff}')
    }

    /// The line, from 1, that holds `offset`.
    pub(crate) fn line_at(&self, offset: usize) -> usize {
        self.lines_at(std::iter::once(offset))[0]
    }

    /// The line of each offset, in one pass over the text.
    pub(super) fn lines_at(&self, offsets: impl Iterator<Item = usize>) -> Vec<usize> {
        let bytes = self.text().as_bytes();
        let mut ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| !bytes[at..].starts_with(b"\r\n"))
            .peekable();
        let mut sorted: Vec<(usize, usize)> = offsets.zip(0..).collect();
        sorted.sort_unstable();
        let (mut lines, mut line) = (vec![0; sorted.len()], 1);
        for (offset, index) in sorted {
            line += std::iter::from_fn(|| ends.next_if(|&end| end < offset)).count();
            lines[index] = line;
        }
        lines
    }

    /// The offset and text of each line that starts in `span`, whichever way lines end.
    pub(super) fn lines(&self, span: Range<usize>) -> impl Iterator<Item = (usize, &str)> + Clone {
        let (text, mut start) = (self.text(), span.start);
        std::iter::from_fn(move || {
            let (end, next) = (start < span.end).then(|| line_end(text.as_bytes(), start))?;
            let start = std::mem::replace(&mut start, next);
            Some((start, &text[start..end]))
        })
    }

    pub(super) fn all_lines(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        self.lines(0..self.text().len())
    }

    /// Cuts `span` at line ends into a piece for each thread, if it is large enough for that to pay.
    pub(super) fn pieces(&self, span: Range<usize>) -> Vec<Range<usize>> {
        // Each piece has its own table of names, and those are merged one by one.
        let count = (span.len() >> 17).clamp(1, rayon::current_num_threads().min(8));
        let cut = |piece: usize| match piece {
            0 => span.start,
            _ if piece == count => span.end,
            _ => line_end(self.text().as_bytes(), span.start + span.len() / count * piece)
                .1
                .min(span.end),
        };
        (0..count).map(|piece| cut(piece)..cut(piece + 1)).collect()
    }

    /// A fault of the file as a whole.
    pub(super) fn error(&self, cause: impl Into<String>, help: impl Into<String>) -> Error {
        Error::Input { file: self.name.clone(), line: None, cause: cause.into(), help: help.into() }
    }

    /// A fault at `offset` in the text.
    #[cold]
    pub(super) fn error_at(
        &self,
        offset: usize,
        cause: impl Into<String>,
        help: impl Into<String>,
    ) -> Error {
        Error::Input {
            file: self.name.clone(),
            line: Some(self.line_at(offset)),
            cause: cause.into(),
            help: help.into(),
        }
    }
}

/// The encoding that an XML file names, which its specification makes binding.
fn declared_encoding(bytes: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
    let Ok(Event::Decl(declaration)) = quick_xml::Reader::from_str(&head).read_event() else {
        return None;
    };
    encoding_rs::Encoding::for_label(declaration.encoding()?.ok()?.as_bytes())
        .map(encoding_rs::Encoding::output_encoding)
}

/// Where the line that holds `from` ends, and where the next one starts.
#[inline]
pub(super) fn line_end(bytes: &[u8], from: usize) -> (usize, usize) {
    match memchr::memchr2(b'\n', b'\r', &bytes[from..]).map(|length| from + length) {
        Some(end) => (end, end + 1 + usize::from(bytes[end..].starts_with(b"\r\n"))),
        None => (bytes.len(), bytes.len()),
    }
}
