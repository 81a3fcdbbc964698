//! Opens a PDF: its limits, its own title and date, and the fonts that the parser would misread.

use std::collections::HashSet;

use lopdf::{DecompressError, Dictionary, Object, ObjectId, Stream};
use pdfplumber_parse::{
    BackendError, LopdfBackend, LopdfDocument, PdfBackend, extract_cid_font_metrics, get_descendant_font,
    get_type0_encoding, is_type0_font,
    pdfplumber_core::{ExtractOptions, PdfErrorKind},
};

use super::{glyphs::Drawing, repair};
use crate::services::documents::{Document, DocumentFault, MOST_UNPACKED_MB, date, usable_title};

/// A `ToUnicode` map in which each code is its own character.
const IDENTITY: &[u8] = b"1 begincidrange\n<0000> <FFFF> 0\nendcidrange";
/// More than a file within the limits can hold, so a count above it is false.
const MOST_PAGES: i64 = 100_000;

pub(super) struct File {
    parsed: LopdfDocument,
    /// Streams that do not unpack, which the parser takes for empty.
    broken: HashSet<ObjectId>,
    /// Fonts that number their glyphs without saying which characters those are.
    unmapped: HashSet<String>,
}

impl File {
    pub(super) fn open(bytes: &[u8]) -> Result<Self, DocumentFault> {
        let mut parsed = match parse(bytes) {
            Err(DocumentFault::Damaged) => {
                parse(&repair::with_new_table(bytes).ok_or(DocumentFault::Damaged)?)?
            }
            parsed => parsed?,
        };
        let broken = unpack_all(parsed.inner())?;
        let mut fonts = Vec::new();
        parsed.inner().objects.values().for_each(|object| composite_fonts(object, &mut fonts));
        let unmapped = fonts.iter().filter_map(|font| unmapped_name(parsed.inner(), font)).collect();
        if fonts.iter().any(|font| predefined_cmap(font).is_some()) {
            parsed = parse(&with_plain_cmaps(parsed.inner())?)?;
        }
        Ok(Self { parsed, broken, unmapped })
    }

    pub(super) fn page_count(&self) -> usize {
        LopdfBackend::page_count(&self.parsed)
    }

    /// More than `page_count` if pages are missing from the file.
    pub(super) fn claimed_page_count(&self) -> usize {
        let file = self.parsed.inner();
        let tree =
            file.catalog().and_then(|catalog| catalog.get_deref(b"Pages", file)).and_then(Object::as_dict);
        let count = tree.and_then(|tree| tree.get_deref(b"Count", file)).and_then(Object::as_i64);
        count.map_or(0, |count| count.clamp(0, MOST_PAGES) as usize)
    }

    /// The title and date. A file without them is still read.
    pub(super) fn metadata(&self) -> Document {
        let metadata = LopdfBackend::document_metadata(&self.parsed).unwrap_or_default();
        let published = metadata.creation_date.as_deref().and_then(date::parse);
        Document { title: usable_title(metadata.title), published, ..Document::default() }
    }

    pub(super) fn draw(&self, index: usize) -> Drawing<'_> {
        let mut drawing = Drawing::new(&self.unmapped);
        let whole = LopdfBackend::get_page(&self.parsed, index).and_then(|page| {
            LopdfBackend::interpret_page(&self.parsed, &page, &mut drawing, &ExtractOptions::default())?;
            Ok(!self
                .parsed
                .inner()
                .get_page_contents(page.object_id)
                .iter()
                .any(|id| self.broken.contains(id)))
        });
        drawing.failed |= !matches!(whole, Ok(true));
        drawing
    }
}

fn parse(bytes: &[u8]) -> Result<LopdfDocument, DocumentFault> {
    match LopdfBackend::open(bytes) {
        Ok(parsed) if LopdfBackend::page_count(&parsed) > 0 => Ok(parsed),
        Err(BackendError::Core(cause)) if cause.kind() == PdfErrorKind::PasswordRequired => {
            Err(DocumentFault::PdfLocked)
        }
        _ => Err(DocumentFault::Damaged),
    }
}

/// Holds the file to its unpacked size, and gives the streams that are broken. Pictures are never unpacked.
fn unpack_all(file: &lopdf::Document) -> Result<HashSet<ObjectId>, DocumentFault> {
    let (mut room, mut broken) = (MOST_UNPACKED_MB << 20, HashSet::new());
    for (id, object) in &file.objects {
        let Object::Stream(stream) = object else { continue };
        if stream.dict.has(b"Width") && stream.dict.has(b"Height") {
            continue;
        }
        match stream.decompressed_content_with_limit(room) {
            // Packing nothing takes a few bytes too.
            Ok(content) if !content.is_empty() || stream.content.len() < 24 => room -= content.len(),
            Err(lopdf::Error::Decompress(DecompressError::MemoryLimitExceeded { .. })) => {
                return Err(DocumentFault::UnpacksTooLarge { limit_mb: MOST_UNPACKED_MB });
            }
            _ => broken.extend([*id]),
        }
    }
    Ok(broken)
}

fn composite_fonts<'a>(object: &'a Object, fonts: &mut Vec<&'a Dictionary>) {
    match object {
        Object::Dictionary(font) if is_type0_font(font) => fonts.push(font),
        Object::Dictionary(entries) | Object::Stream(Stream { dict: entries, .. }) => {
            entries.iter().for_each(|(_, inner)| composite_fonts(inner, fonts));
        }
        _ => {}
    }
}

/// The parser would take such a font's glyph numbers for characters.
fn unmapped_name(file: &lopdf::Document, font: &Dictionary) -> Option<String> {
    if font.has(b"ToUnicode") || predefined_cmap(font).is_some() {
        return None;
    }
    let glyphs = get_descendant_font(file, font)?;
    let metrics = extract_cid_font_metrics(file, glyphs).ok()?;
    if metrics
        .system_info()
        .is_some_and(|info| ["GB1", "CNS1", "Japan1", "Korea1"].contains(&&*info.ordering))
    {
        return None;
    }
    let descriptor = glyphs.get_deref(b"FontDescriptor", file).and_then(Object::as_dict);
    let name =
        descriptor.and_then(|descriptor| descriptor.get_deref(b"FontName", file)).and_then(Object::as_name);
    Some(String::from_utf8_lossy(name.unwrap_or(b"unknown")).into_owned())
}

fn predefined_cmap(font: &Dictionary) -> Option<String> {
    get_type0_encoding(font).filter(|name| !name.starts_with("Identity"))
}

/// The parser reads the Unicode CMaps, such as `UniGB-UCS2-H`, as GBK or Big5, and under any predefined CMap
/// looks widths up by code where the file lists them by glyph. This writes the file again so that both come out right.
fn with_plain_cmaps(file: &lopdf::Document) -> Result<Vec<u8>, DocumentFault> {
    let mut copy = file.clone();
    let identity = copy.add_object(Stream::new(Dictionary::new(), IDENTITY.to_vec()));
    copy.objects.values_mut().for_each(|object| rewrite_fonts(object, file, identity));
    let mut bytes = Vec::new();
    copy.save_to(&mut bytes).map_err(|_| DocumentFault::PdfUnreadable)?;
    Ok(bytes)
}

fn rewrite_fonts(object: &mut Object, file: &lopdf::Document, identity: ObjectId) {
    let (Object::Dictionary(entries) | Object::Stream(Stream { dict: entries, .. })) = object else { return };
    let (Some(cmap), Some(glyphs)) = (predefined_cmap(entries), get_descendant_font(file, entries)) else {
        return entries.iter_mut().for_each(|(_, inner)| rewrite_fonts(inner, file, identity));
    };
    let mut glyphs = glyphs.clone();
    let is_unicode = cmap.contains("UCS2") || cmap.contains("UTF16");
    // ASCII is glyphs 1 to 95 under the Unicode CMaps, and half as wide as a Chinese character under the others.
    let metrics = extract_cid_font_metrics(file, &glyphs).ok().filter(|_| is_unicode);
    let width =
        |glyph| Object::Integer(metrics.as_ref().map_or(500, |metrics| metrics.get_width(glyph) as i64));
    glyphs.set("W", vec![Object::Integer(32), Object::Array((1..=95).map(width).collect())]);
    entries.set("DescendantFonts", vec![Object::Dictionary(glyphs)]);
    if is_unicode {
        let plain = if cmap.ends_with('V') { "Identity-V" } else { "Identity-H" };
        entries.set("Encoding", Object::Name(plain.into()));
        entries.set("ToUnicode", Object::Reference(identity));
    }
}
