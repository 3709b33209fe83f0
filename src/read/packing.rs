//! Files that are not text as they stand: compressed ones, and binary formats that are only named.

use std::io::{self, Read};

use super::limits;

const GZIP: &[u8] = b"\x1f\x8b";

/// Why bytes cannot be read, and what to do about it.
pub(super) type Refusal = (String, &'static str);

/// The most that a file of `size` bytes may unpack to.
pub(super) fn most_unpacked(size: usize) -> u64 {
    limits::UNPACKED_BYTES.max(limits::UNPACKED_RATIO * size as u64)
}

pub(super) fn too_large(most: u64) -> Refusal {
    (
        format!("it unpacks to more than the limit of {} MB for a file of its size", most >> 20),
        "if that is as it should be, unpack it first, or save it as CSV",
    )
}

pub(super) fn damaged(error: impl std::fmt::Display) -> Refusal {
    (
        format!("the compressed data is cut off or damaged ({error})"),
        "download or copy the file again",
    )
}

/// The content of a gzip or zstd file, and which of them it is.
pub(super) fn unpack(bytes: &[u8]) -> Result<Option<(Vec<u8>, &'static str)>, Refusal> {
    let (most, mut unpacked, mut rest) = (most_unpacked(bytes.len()), Vec::new(), bytes);
    let mut read = |decoder: &mut dyn Read| match decoder
        .take(most + 1 - unpacked.len() as u64)
        .read_to_end(&mut unpacked)
    {
        Err(error) if error.kind() == io::ErrorKind::OutOfMemory => {
            Err(("there is too little memory to unpack it".to_owned(), "unpack it first"))
        }
        Err(error) => Err(damaged(error)),
        Ok(_) if unpacked.len() as u64 > most => Err(too_large(most)),
        Ok(_) => Ok(()),
    };
    let name = match bytes {
        // A zstd file may start with a frame that is only there to be skipped.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            read(&mut zstd::Decoder::with_buffer(bytes).map_err(damaged)?)?;
            "zstd"
        }
        _ if bytes.starts_with(GZIP) => {
            while rest.starts_with(GZIP) {
                read(&mut flate2::bufread::GzDecoder::new(&mut rest))?;
            }
            // Tapes and block devices pad a file with zeros.
            if rest.iter().any(|&byte| byte != 0) {
                return Err((
                    "other data follows the compressed data".to_owned(),
                    "unpack it first",
                ));
            }
            "gzip"
        }
        _ => return Ok(None),
    };
    Ok(Some((unpacked, name)))
}

/// The refusal of a binary format that is known by its first bytes. No text has these.
pub(super) fn binary(bytes: &[u8]) -> Option<Refusal> {
    const UNPACK: &str = "only gzip and zstd are unpacked; unpack it first, or pipe it in as -";
    const EXPORT: &str = "export the edges as CSV";
    let (what, help) = match bytes {
        [b'B', b'Z', b'h', b'1'..=b'9', rest @ ..] if rest.starts_with(b"1AY&SY") => {
            ("bzip2 data", UNPACK)
        }
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => ("xz data", UNPACK),
        [b'7', b'z', 0xbc, 0xaf, ..] => ("a 7z archive", UNPACK),
        [b'P', b'K', 3, 4, ..] => {
            ("a zip archive", "unpack it first; save a spreadsheet as .xlsx or CSV")
        }
        _ if bytes.get(257..263).is_some_and(|mark| mark == b"ustar\0")
            || bytes.get(257..265).is_some_and(|mark| mark == b"ustar  \0") =>
        {
            ("a tar archive", UNPACK)
        }
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            ("an old or encrypted Excel workbook", "save it as .xlsx without a password, or as CSV")
        }
        [b'P', b'A', b'R', b'1', ..] if bytes.contains(&0) => ("Parquet", EXPORT),
        [b'A', b'R', b'R', b'O', b'W', b'1', 0, ..] => ("Arrow or Feather", EXPORT),
        [0x89, b'H', b'D', b'F', ..] => ("HDF5", EXPORT),
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => ("a NumPy array", EXPORT),
        [0x80, 2..=5, ..] => ("a Python pickle", EXPORT),
        [b'X', b'\n', 0, ..] | [b'R', b'D', b'X', _, b'\n', b'X', b'\n', 0, ..] => {
            ("R's binary data", EXPORT)
        }
        _ => return None,
    };
    Some((format!("this is not plain text but {what}, which uncnet does not read"), help))
}
