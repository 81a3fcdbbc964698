//! Office files as their parts are written.

use docx_rs::{
    AbstractNumbering, Delete, Docx, Footnote, IndentLevel, Level, LevelJc, LevelText, NumberFormat,
    Numbering, NumberingId, Paragraph, Run, Start, Style, StyleType, TableCell, TableRow, VertAlignType,
};

use super::*;
use crate::services::documents::tests::zip;

const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

fn word(document: Docx) -> String {
    let mut file = Cursor::new(Vec::new());
    document.build().pack(&mut file).unwrap();
    blocks::tidy(&read(file.into_inner(), DocumentFormat::Docx).unwrap().text)
}

fn paragraph(text: &str) -> Paragraph {
    Paragraph::new().add_run(Run::new().add_text(text))
}

fn relations(targets: &[(&str, &str)]) -> String {
    let entry = |(at, (kind, target)): (usize, &(&str, &str))| {
        format!("<Relationship Id='r{at}' Type='{RELATIONS}/{kind}' Target='{target}'/>")
    };
    let entries: String = targets.iter().enumerate().map(entry).collect();
    format!(
        "<Relationships xmlns='http://schemas.openxmlformats.org/package/2006/relationships'>{entries}</Relationships>"
    )
}

fn package(main: &str, kind: &str, parts: &[(&str, &str)]) -> Vec<u8> {
    let types = format!(
        "<Types xmlns='http://schemas.openxmlformats.org/package/2006/content-types'>\
         <Default Extension='xml' ContentType='application/xml'/>\
         <Override PartName='/{main}' ContentType='application/vnd.openxmlformats-officedocument.{kind}.main+xml'/></Types>"
    );
    let root = relations(&[("officeDocument", main)]);
    zip(&[&[("[Content_Types].xml", types.as_str()), ("_rels/.rels", root.as_str())], parts].concat())
}

#[test]
fn a_word_file_keeps_its_headings_numbers_and_tables() {
    let level = Level::new(
        0,
        Start::new(1),
        NumberFormat::new("decimal"),
        LevelText::new("%1."),
        LevelJc::new("left"),
    );
    let clause = |text| paragraph(text).numbering(NumberingId::new(2), IndentLevel::new(0));
    let row = |texts: [&str; 2]| {
        TableRow::new(texts.map(|text| TableCell::new().add_paragraph(paragraph(text))).into())
    };
    let deleted = Delete::new().add_run(Run::new().add_delete_text("gone"));
    let document = Docx::new()
        .add_style(Style::new("Heading1", StyleType::Paragraph).name("heading 1"))
        .add_abstract_numbering(AbstractNumbering::new(2).add_level(level))
        .add_numbering(Numbering::new(2, 2))
        .add_paragraph(paragraph("Moorings").style("Heading1"))
        .add_paragraph(paragraph("R&D 成本").add_delete(deleted).add_run(Run::new().add_text("下降")))
        .add_paragraph(clause("Pay in May."))
        .add_paragraph(clause("Leave by June."))
        .add_table(docx_rs::Table::new(vec![row(["Port", "Fee"]), row(["Brest", "12%"])]));
    let table = "| Port | Fee |\n| --- | --- |\n| Brest | 12% |";
    assert_eq!(
        word(document),
        format!("# Moorings\n\nR&D 成本下降\n\n1. Pay in May.\n2. Leave by June.\n\n{table}")
    );
}

#[test]
fn a_power_and_a_note_stay_apart_from_their_numbers() {
    let mut power = Run::new().add_text("4");
    power.run_property = power.run_property.vert_align(VertAlignType::SuperScript);
    let mut note = Footnote::new();
    let note = note.add_content(paragraph("Counted in May."));
    let mark = format!("[^{}]", note.id);
    let text = word(
        Docx::new()
            .add_paragraph(paragraph("2 × 10").add_run(power))
            .add_paragraph(paragraph("Boats: 31").add_run(Run::new().add_footnote_reference(note))),
    );
    assert_eq!(text, format!("2 × 10⁴\n\nBoats: 31{mark}\n\n{mark}: Counted in May."));
}

#[test]
fn sheets_are_read_as_shown_and_a_missing_one_is_named() {
    let main = "xmlns='http://schemas.openxmlformats.org/spreadsheetml/2006/main'";
    let book = format!(
        "<workbook {main} xmlns:r='{RELATIONS}'><sheets><sheet name='Fees' sheetId='1' r:id='r0'/>\
         <sheet name='Lost' sheetId='2' r:id='r1'/></sheets></workbook>"
    );
    let text = |at: &str, text: &str| format!("<c r='{at}' t='inlineStr'><is><t>{text}</t></is></c>");
    let sheet = format!(
        "<worksheet {main}><sheetData><row r='1'>{}</row><row r='3'>{}{}</row>\
         <row r='4'><c r='A4' s='1'><v>43831</v></c><c r='B4' s='2'><v>0.125</v></c></row><row r='5'><c r='A5' t='str'><f>T(B4)</f><v></v></c><c r='B5'><f>B4*2</f><v/></c></row></sheetData></worksheet>",
        text("A1", "Harbour dues"),
        text("A3", "From"),
        text("B3", "Rise"),
    );
    let styles = format!(
        "<styleSheet {main}><numFmts><numFmt numFmtId='164' formatCode='yyyy-mm-dd'/></numFmts>\
         <cellXfs><xf numFmtId='0'/><xf numFmtId='164'/><xf numFmtId='10'/></cellXfs></styleSheet>"
    );
    let links = relations(&[("worksheet", "one.xml"), ("worksheet", "two.xml"), ("styles", "styles.xml")]);
    let parts = [
        ("xl/workbook.xml", &*book),
        ("xl/_rels/workbook.xml.rels", &*links),
        ("xl/one.xml", &*sheet),
        ("xl/styles.xml", &*styles),
    ];
    let read = read(package("xl/workbook.xml", "spreadsheetml.sheet", &parts), DocumentFormat::Xlsx).unwrap();
    let expected =
        "## Fees\n\nHarbour dues\n\n| From | Rise |\n| --- | --- |\n| 2020-01-01 | 12.50% |\n|  | =B4*2 |";
    assert!(read.text.starts_with(expected), "{}", read.text);
    assert_eq!(read.warnings[0].code, "document.parts_unread");
}

#[test]
fn each_slide_is_a_page_with_its_notes() {
    let spaces = format!(
        "xmlns:p='http://schemas.openxmlformats.org/presentationml/2006/main' \
         xmlns:a='http://schemas.openxmlformats.org/drawingml/2006/main' xmlns:r='{RELATIONS}'"
    );
    let slide = |root: &str, role: &str, text: &str| {
        format!(
            "<p:{root} {spaces}><p:cSld><p:spTree><p:sp><p:nvSpPr><p:cNvPr id='2' name='a'/><p:cNvSpPr/><p:nvPr>\
             <p:ph type='{role}'/></p:nvPr></p:nvSpPr><p:spPr/><p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody>\
             </p:sp></p:spTree></p:cSld></p:{root}>"
        )
    };
    let parts = [
        (
            "ppt/presentation.xml",
            format!(
                "<p:presentation {spaces}><p:sldIdLst><p:sldId id='256' r:id='r0'/><p:sldId id='257' r:id='r1'/></p:sldIdLst></p:presentation>"
            ),
        ),
        ("ppt/_rels/presentation.xml.rels", relations(&[("slide", "one.xml"), ("slide", "two.xml")])),
        ("ppt/one.xml", slide("sld", "title", "Ebb")),
        ("ppt/two.xml", slide("sld", "title", "Flow")),
        ("ppt/_rels/two.xml.rels", relations(&[("notesSlide", "notes.xml")])),
        ("ppt/notes.xml", slide("notes", "body", "Six hours.")),
    ];
    let parts: Vec<_> = parts.iter().map(|(name, xml)| (*name, xml.as_str())).collect();
    let read =
        read(package("ppt/presentation.xml", "presentationml.presentation", &parts), DocumentFormat::Pptx)
            .unwrap();
    assert_eq!((read.text.trim(), read.page_starts), ("## Ebb\n\n## Flow\n\n> Six hours.", vec![0, 8]));
}

#[test]
fn a_file_with_a_password_is_called_so() {
    let bytes = [b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".as_slice(), &[0; 600]].concat();
    assert!(matches!(read(bytes, DocumentFormat::Xlsx), Err(DocumentFault::Locked)));
}
