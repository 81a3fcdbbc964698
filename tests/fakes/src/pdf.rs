//! The smallest PDFs that a parser takes for real.

pub const HELVETICA: &str =
    "/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >> >>";

/// One line of ASCII text on each page.
pub fn pdf(pages: &[&str]) -> Vec<u8> {
    let contents: Vec<String> =
        pages.iter().map(|text| format!("BT /F 12 Tf 72 720 Td ({text}) Tj ET")).collect();
    pdf_drawing(&contents, HELVETICA, &[])
}

/// Its font numbers its glyphs, and does not say which characters they are.
pub fn pdf_without_characters() -> Vec<u8> {
    let font = "/Font << /F << /Type /Font /Subtype /Type0 /Encoding /Identity-H /DescendantFonts \
        [<< /Subtype /CIDFontType2 /FontDescriptor << /FontName /Subset >> >>] >> >>";
    pdf_drawing(&["BT /F 12 Tf 72 720 Td <004100420043> Tj ET"], font, &[])
}

pub fn pdf_stream(entries: &str, content: &str) -> String {
    format!("<< {entries} /Length {} >>\nstream\n{content}\nendstream", content.len())
}

/// A page for each of `contents`, all with these `resources`. Those may refer to `extras` as `3 0 R` and on.
pub fn pdf_drawing(contents: &[impl AsRef<str>], resources: &str, extras: &[String]) -> Vec<u8> {
    let kids: String =
        (0..contents.len()).map(|page| format!("{} 0 R ", 3 + extras.len() + page * 2)).collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} >>", contents.len()),
    ];
    objects.extend_from_slice(extras);
    for content in contents {
        let frame = format!("/Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << {resources} >>");
        objects.push(format!("<< {frame} /Contents {} 0 R >>", objects.len() + 2));
        objects.push(pdf_stream("", content.as_ref()));
    }
    let (mut file, mut table) = ("%PDF-1.4\n".to_owned(), "0000000000 65535 f \n".to_owned());
    for (index, object) in objects.iter().enumerate() {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{} 0 obj\n{object}\nendobj\n", index + 1);
    }
    let (size, start) = (objects.len() + 1, file.len());
    format!(
        "{file}xref\n0 {size}\n{table}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{start}\n%%EOF\n"
    )
    .into()
}
