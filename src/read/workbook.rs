//! Excel workbooks. Each sheet becomes CSV with a line for each row, and is then read as any table is.

use std::io::{self, Cursor, Read, Write};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::packing::{Refusal, damaged, most_unpacked, too_large};

/// A sheet's name and text.
type Sheet = (String, Vec<u8>);

/// Each visible sheet that has any text, if `bytes` are an `.xlsx` file.
pub(super) fn sheets(bytes: &[u8]) -> Result<Option<Vec<Sheet>>, Refusal> {
    if !bytes.starts_with(b"PK\x03\x04") {
        return Ok(None);
    }
    let mut archive = match zip::ZipArchive::new(Cursor::new(bytes)) {
        Ok(archive) if archive.index_for_name("xl/workbook.xml").is_some() => archive,
        Ok(_) => return Ok(None),
        Err(error) => {
            let cause = format!(
                "this is not plain text but a workbook or zip archive that is cut off or damaged ({error})"
            );
            return Err((cause, "download or copy the file again"));
        }
    };
    // The sizes that an archive declares may lie, and the library holds some parts whole.
    let (most, mut unpacked) = (most_unpacked(bytes.len()), 0);
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        unpacked +=
            io::copy(&mut part.take(most + 1 - unpacked), &mut io::sink()).map_err(damaged)?;
        if unpacked > most {
            return Err(too_large(most));
        }
    }

    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(faulty)?;
    let (mut sheets, mut room) = (Vec::new(), most);
    for sheet in book.sheets_metadata().to_vec() {
        if sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible {
            let text = as_csv(&mut book, &sheet.name, room)?.ok_or_else(|| too_large(most))?;
            room -= text.len() as u64;
            sheets.extend((!text.is_empty()).then_some((sheet.name, text)));
        }
    }
    Ok(Some(sheets))
}

fn faulty(error: impl std::fmt::Display) -> Refusal {
    (format!("the workbook is faulty: {error}"), "open it and save it again, or save it as CSV")
}

/// `None` if it needs more than `room` bytes.
fn as_csv(
    book: &mut Xlsx<Cursor<&[u8]>>,
    name: &str,
    room: u64,
) -> Result<Option<Vec<u8>>, Refusal> {
    let mut cells = book.worksheet_cells_reader(name).map_err(faulty)?;
    let (mut text, mut last, mut margin) = (Vec::new(), None, u32::MAX);
    let mut line_starts = Vec::new();
    while let Some(cell) = cells.next_cell().map_err(faulty)? {
        let (place @ (row, column), value) = (cell.get_position(), cell.get_value());
        if *value == DataRef::Empty {
            continue;
        } else if last.is_some_and(|last| place <= last) {
            return Err(faulty("its cells are out of order"));
        }
        let (last_row, last_column) = last.unwrap_or((0, 0));
        let gaps = [row - last_row, if row == last_row { column - last_column } else { column }];
        if text.len() as u64 + u64::from(gaps[0]) + u64::from(gaps[1]) > room {
            return Ok(None);
        }
        text.resize(text.len() + gaps[0] as usize, b'\n');
        if last.is_none() || row > last_row {
            line_starts.push(text.len());
        }
        text.resize(text.len() + gaps[1] as usize, b',');
        write_cell(&mut text, value).expect("memory takes any text");
        (last, margin) = (Some(place), margin.min(column));
    }
    if text.len() as u64 > room {
        return Ok(None);
    }
    // Empty columns left of the table become padding, which is skipped.
    line_starts.into_iter().for_each(|start| text[start..][..margin as usize].fill(b' '));
    Ok(Some(text))
}

fn write_cell(out: &mut Vec<u8>, value: &DataRef) -> io::Result<()> {
    let mut write_text = |text: &str| {
        if text.contains([',', '"', '\n', '\r']) {
            write!(out, "\"{}\"", text.replace('"', "\"\""))
        } else {
            write!(out, "{text}")
        }
    };
    match value {
        DataRef::SharedString(text) => write_text(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            write_text(text)
        }
        DataRef::Int(number) => write!(out, "{number}"),
        DataRef::Float(number) => write!(out, "{number}"),
        DataRef::Bool(flag) => write!(out, "{}", u8::from(*flag)),
        DataRef::DateTime(time) if time.is_datetime() && (1.0..3e6).contains(&time.as_f64()) => {
            let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
            write!(out, "{year:04}-{month:02}-{day:02}")?;
            match (hour, minute, second, milli) {
                (0, 0, 0, 0) => Ok(()),
                _ => write!(out, "T{hour:02}:{minute:02}:{second:02}.{milli:03}"),
            }
        }
        // A duration or a time of day, in seconds.
        DataRef::DateTime(days) => {
            write!(out, "{}", (days.as_f64() * 86_400_000.0).round() / 1000.0)
        }
        // Bare, `#N/A` would start a comment.
        DataRef::Error(error) => write!(out, "\"{error}\""),
        DataRef::Empty => Ok(()),
    }
}
