//! Excel workbooks, made here from their parts.

use crate::support::*;

/// A workbook with these sheets, each a name and its `<row>` elements.
fn workbook(sheets: &[(&str, String)]) -> Vec<u8> {
    use std::io::Write;

    const KIND: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let mut add = |name: &str, text: String| {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    };
    let (mut listed, mut links) = (String::new(), String::new());
    for (name, rows) in sheets {
        listed += &format!(r#"<sheet name="{name}" r:id="{name}"/>"#);
        links += &format!(
            r#"<Relationship Id="{name}" Type="{KIND}/worksheet" Target="worksheets/{name}.xml"/>"#
        );
        add(
            &format!("xl/worksheets/{name}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        );
    }
    add(
        "xl/workbook.xml",
        format!(r#"<workbook xmlns:r="{KIND}"><sheets>{listed}</sheets></workbook>"#),
    );
    add("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>"));
    add(
        "_rels/.rels",
        format!(
            r#"<Relationships><Relationship Id="1" Type="{KIND}/officeDocument" Target="xl/workbook.xml"/></Relationships>"#
        ),
    );
    archive.finish().unwrap().into_inner()
}

/// Rows that start at B3, from lines of cells between bars.
fn sheet(text: &str) -> String {
    let row = |(cells, row): (&str, u32)| {
        let cell = |(value, column): (&str, char)| match value.parse::<f64>() {
            Ok(_) => format!(r#"<c r="{column}{row}"><v>{value}</v></c>"#),
            Err(_) => format!(r#"<c r="{column}{row}" t="inlineStr"><is><t>{value}</t></is></c>"#),
        };
        format!(
            r#"<row r="{row}">{}</row>"#,
            cells.split('|').zip('B'..).map(cell).collect::<String>()
        )
    };
    text.split(';').zip(3..).map(row).collect()
}

#[test]
fn a_workbook_is_read_sheet_by_sheet() {
    let sheets = [
        ("Nodes", sheet("Id|Label;1|Roe, Ada;2|Ben;3|Cyd")),
        ("Edges", sheet("Source|Target;1|2.0")),
        ("Old", sheet("Source|Target|Weight;1|2|1;2|3|heavy")),
    ];
    let scratch = Scratch::with(workbook(&sheets));
    assert_eq!(groups(&scratch.json("detect g")), "Ben Roe, Ada|Cyd");
    assert!(scratch.ok("info g").err.contains("but not Old; choose with --sheet"));
    scratch.fails("info g --sheet old", &["g[Old]:5:", "\"heavy\""]);
    scratch.fails("info g --sheet Edge", &["did you mean Edges?"]);
    scratch.write("g", &workbook(&sheets)[..300]).fails("info g", &["cut off"]);
}

#[test]
fn a_workbook_may_not_grow_beyond_the_limit() {
    // Each row is short in the file, and 16,383 commas as a table.
    let rows: String = (1..=17_000)
        .map(|row| format!(r#"<row r="{row}"><c r="XFD{row}"><v>1</v></c></row>"#))
        .collect();
    Scratch::with(workbook(&[("Wide", rows)])).fails("info g", &["more than the limit of"]);
}
