//! PDFs written instruction by instruction, read in this process.

use hermes_fakes::pdf::{HELVETICA, pdf, pdf_drawing, pdf_stream, pdf_without_characters};
use lopdf::{Dictionary, EncryptionState, EncryptionVersion, Object, Permissions, Stream};

use super::*;

fn at(x: u32, y: u32, text: &str) -> String {
    format!("BT /F 10 Tf {x} {y} Td ({text}) Tj ET\n")
}

fn text_of(content: &str, resources: &str, extras: &[String]) -> String {
    let document = extract(&pdf_drawing(&[content], resources, extras)).unwrap();
    assert_eq!(document.warnings, []);
    document.text.trim_end().to_owned()
}

fn warnings(document: &Document) -> Vec<(&str, &str)> {
    document
        .warnings
        .iter()
        .map(|warning| (&*warning.code, warning.params["pages"].as_str().unwrap()))
        .collect()
}

fn composite_font(entries: &str, glyph_entries: &str) -> String {
    format!(
        "/Font << /F << /Type /Font /Subtype /Type0 {entries} /DescendantFonts [<< /Subtype /CIDFontType0 \
         /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >> {glyph_entries} >>] >> >>"
    )
}

fn unicode_map(pairs: &str) -> String {
    pdf_stream("", &format!("1 beginbfchar\n{pairs}\nendbfchar"))
}

fn saved(mut file: lopdf::Document) -> Vec<u8> {
    let mut bytes = Vec::new();
    file.save_to(&mut bytes).unwrap();
    bytes
}

#[test]
fn chinese_is_read_under_a_predefined_cmap() {
    for (cmap, codes) in [
        ("GBK-EUC-H", "b3b1cfab3132"),
        ("UniGB-UCS2-H", "6f6e6c5000310032"),
        ("UniGB-UTF16-V", "6f6e6c5000310032"),
    ] {
        let font = composite_font(&format!("/Encoding /{cmap}"), "");
        assert_eq!(
            text_of(&format!("BT /F 10 Tf 72 720 Td <{codes}> Tj ET"), &font, &[]),
            "潮汐12",
            "{cmap}"
        );
    }
}

#[test]
fn widths_in_ranges_ligatures_and_radicals_give_ordinary_words() {
    let font = composite_font("/Encoding /Identity-H /ToUnicode 3 0 R", "/DW 0 /W [1 3 600]");
    let content = "BT /F 10 Tf 72 720 Td <0001> Tj 6 0 Td <0002> Tj 16 0 Td <0003> Tj ET";
    assert_eq!(
        text_of(content, &font, &[unicode_map("<0001> <fb01>\n<0002> <fb06>\n<0003> <2f54>")]),
        "fist 水"
    );
}

#[test]
fn a_form_has_fonts_of_its_own_and_every_operator_shows_text() {
    let font = "/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /ToUnicode 4 0 R >> >>";
    let form = pdf_stream(&format!("/Subtype /Form /Resources << {font} >>"), &at(72, 600, "AB"));
    let content = "/Missing gs BT /F 10 Tf 40 TL 72 720 Td (Ebb) Tj (Flow) ' ET /X Do";
    let resources = format!("{HELVETICA} /XObject << /X 3 0 R >>");
    assert_eq!(
        text_of(content, &resources, &[form, unicode_map("<41> <006f>\n<42> <006b>")]),
        "Ebb\n\nFlow\n\nok"
    );
}

#[test]
fn lines_become_headings_paragraphs_and_lists() {
    let content = [
        "BT /F 18 Tf 72 740 Td (Tides) Tj ET ".to_owned(),
        at(72, 700, "The range at the harbour mouth reaches its high-"),
        at(72, 688, "est in March, when the flow is about 4 x 10"),
        "BT /F 7 Tf 260 692 Td (-3) Tj ET ".to_owned(),
        at(72, 676, "of the whole."),
        at(72, 650, "\\225 Spring"),
        at(72, 638, "\\225 Neap"),
    ];
    let paragraph = "The range at the harbour mouth reaches its highest in March, when the flow is about 4 x 10⁻³ of the whole.";
    assert_eq!(
        text_of(&content.concat(), HELVETICA, &[]),
        format!("# Tides\n\n{paragraph}\n\n- Spring\n- Neap")
    );
}

#[test]
fn columns_drawn_side_by_side_are_read_one_after_the_other() {
    let left = [
        "the boats of the north quay leave",
        "before dawn and come home again",
        "when the evening tide has turned.",
    ];
    let right = [
        "Those of the south quay must wait",
        "until the lock is opened for them",
        "and so they stay out for the night.",
    ];
    let row =
        |row: usize| at(72, 700 - 12 * row as u32, left[row]) + &at(320, 700 - 12 * row as u32, right[row]);
    let text = text_of(&(0..3).map(row).collect::<String>(), HELVETICA, &[]);
    assert_eq!(text, format!("{}\n\n{}", left.join(" "), right.join(" ")));
}

#[test]
fn a_table_keeps_its_empty_cells_upright_or_turned() {
    let cells = [
        (0, 0, "Port"),
        (1, 0, "Low"),
        (2, 0, "High"),
        (0, 1, "Brest"),
        (2, 1, "73"),
        (0, 2, "Cork"),
        (1, 2, "4"),
    ];
    let table: String =
        cells.iter().map(|(column, row, text)| at(72 + column * 90, 500 - row * 15, text)).collect();
    for turn in ["", "0 1 -1 0 600 0 cm", "0 -1 1 0 0 700 cm"] {
        let expected = "| Port | Low | High |\n| --- | --- | --- |\n| Brest |  | 73 |\n| Cork | 4 |  |";
        assert_eq!(text_of(&format!("{turn} {table}"), HELVETICA, &[]), expected);
    }
}

#[test]
fn a_ruled_table_keeps_a_wrapped_cell_in_its_row() {
    let rules = "70 680 100 20 re 170 680 100 20 re 70 650 100 30 re 170 650 100 30 re S ";
    let cells = [
        (72, 720, "Above"),
        (75, 685, "Port"),
        (175, 685, "Fee"),
        (75, 668, "Saint"),
        (75, 656, "Malo"),
        (175, 662, "12"),
        (72, 620, "Below"),
    ];
    let content: String = cells.iter().map(|(x, y, text)| at(*x, *y, text)).collect();
    let expected = "Above\n\n| Port | Fee |\n| --- | --- |\n| Saint Malo | 12 |\n\nBelow";
    assert_eq!(text_of(&format!("{rules}{content}"), HELVETICA, &[]), expected);
}

#[test]
fn pages_that_were_not_read_are_named_and_the_rest_are_kept() {
    let resources = format!("{HELVETICA} /XObject << /Loop 3 0 R /Scan 4 0 R >>");
    let extras =
        [pdf_stream("/Subtype /Form", "/Loop Do"), pdf_stream("/Subtype /Image /Width 1 /Height 1", "x")];
    let scan = "600 0 0 780 0 0 cm /Scan Do";
    let pages = [&at(72, 700, "One"), "/Loop Do", scan, scan, "", &(at(72, 700, "Six") + "/Loop Do")];
    let document = extract(&pdf_drawing(&pages, &resources, &extras)).unwrap();
    assert_eq!((&*document.text, &document.page_starts[..]), ("One\n\nSix\n\n", &[0, 5, 5, 5, 5, 5][..]));
    let expected = [
        ("document.pages_scanned", "3–4"),
        ("document.pages_unread", "2"),
        ("document.pages_incomplete", "6"),
    ];
    assert_eq!(warnings(&document), expected);
}

#[test]
fn glyphs_without_characters_are_not_stored_as_letters() {
    assert!(matches!(extract(&pdf_without_characters()), Err(DocumentFault::PdfUnreadable)));
}

#[test]
fn a_wrong_table_of_objects_is_no_obstacle() {
    let file = String::from_utf8(pdf(&["Ebb"])).unwrap();
    let (body, _) = file.rsplit_once("startxref").unwrap();
    let shifted = file.replacen('\n', "\n% a line that moves every object\n", 1);
    let without_table = file.split("xref").next().unwrap().to_owned() + "trailer << /Root 1 0 R >>";
    for file in [format!("{body}startxref\n9\n%%EOF\n"), shifted, without_table] {
        assert_eq!(extract(file.as_bytes()).unwrap().text.trim(), "Ebb");
    }
}

#[test]
fn only_a_password_for_opening_locks_a_file() {
    let locked = |user_password| {
        let mut file = lopdf::Document::load_mem(&pdf(&["Ebb"])).unwrap();
        file.trailer.set("ID", vec![Object::string_literal("a"), Object::string_literal("a")]);
        let permissions = Permissions::default();
        let version = EncryptionVersion::V2 {
            document: &file,
            owner_password: "owner",
            user_password,
            key_length: 128,
            permissions,
        };
        let state = EncryptionState::try_from(version).unwrap();
        file.encrypt(&state).unwrap();
        extract(&saved(file))
    };
    assert_eq!(locked("").unwrap().text.trim(), "Ebb");
    assert!(matches!(locked("secret"), Err(DocumentFault::PdfLocked)));
}

#[test]
fn a_small_file_that_unpacks_past_the_limit_is_refused_for_that() {
    let mut file = lopdf::Document::load_mem(&pdf(&["Ebb"])).unwrap();
    let mut spaces = Stream::new(Dictionary::new(), vec![b' '; 1 << 20]);
    spaces.compress().unwrap();
    for _ in 0..201 {
        file.add_object(spaces.clone());
    }
    assert!(matches!(extract(&saved(file)), Err(DocumentFault::UnpacksTooLarge { limit_mb: 200 })));
}
