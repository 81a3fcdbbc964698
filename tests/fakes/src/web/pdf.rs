//! The smallest PDFs that a parser takes for real.

/// One line of ASCII text on each page.
pub fn pdf(pages: &[&str]) -> Vec<u8> {
    build(pages, "/Subtype /Type1 /BaseFont /Helvetica")
}

/// Its font has an encoding that older Chinese PDFs use, and that `pdf-extract` panics on.
pub fn pdf_that_panics() -> Vec<u8> {
    build(&["text"], "/Subtype /Type0 /BaseFont /STSong /Encoding /GBK-EUC-H /DescendantFonts [<< >>]")
}

fn build(pages: &[&str], font: &str) -> Vec<u8> {
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 4 + page * 2)).collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} >>", pages.len()),
        format!("<< /Type /Font {font} >>"),
    ];
    for text in pages {
        let frame = "/Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F 3 0 R >> >>";
        objects.push(format!("<< {frame} /Contents {} 0 R >>", objects.len() + 2));
        let content = format!("BT /F 12 Tf 72 720 Td ({text}) Tj ET");
        objects.push(format!("<< /Length {} >>\nstream\n{content}\nendstream", content.len()));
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
