//! What a page draws: its characters, each turned upright, and its ruled lines.

use std::collections::HashSet;

use pdfplumber_parse::{
    CharEvent, ContentHandler, ImageEvent, PathEvent,
    pdfplumber_core::{Ctm, ExtractWarning, ExtractWarningCode, PathSegment, Point},
};
use unicode_normalization::UnicodeNormalization;

use super::Loss;

/// Stands for a glyph whose character is not known, so that its neighbours do not close up.
const UNKNOWN: &str = "\u{fffd}";
/// In square points: half of an A4 page.
const LARGE_PICTURE: f64 = 250_000.0;

/// Positions are in points, with `x` along the text and `y` down from line to line.
pub(super) struct Glyph {
    pub text: String,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
    /// The direction of writing, in quarter turns.
    pub turn: u8,
    pub is_bold: bool,
    pub is_monospaced: bool,
}

pub(super) struct Drawing<'a> {
    /// In the order of drawing, which is nearly always that of reading.
    pub glyphs: Vec<Glyph>,
    pub strokes: Vec<(Point, Point)>,
    /// Whether some of the page's instructions could not be followed.
    pub failed: bool,
    unmapped: &'a HashSet<String>,
    picture_area: f64,
    curves: usize,
    /// The last font's name, and whether it is bold and monospaced.
    font: (String, bool, bool),
}

impl<'a> Drawing<'a> {
    pub(super) fn new(unmapped: &'a HashSet<String>) -> Self {
        let (glyphs, strokes) = (Vec::new(), Vec::new());
        Self {
            glyphs,
            strokes,
            failed: false,
            unmapped,
            picture_area: 0.0,
            curves: 0,
            font: Default::default(),
        }
    }

    pub(super) fn loss(&self) -> Option<Loss> {
        let count = |test: fn(&str) -> bool| self.glyphs.iter().filter(|glyph| test(&glyph.text)).count();
        let (seen, unknown) = (count(|text| !text.trim().is_empty()), count(|text| text == UNKNOWN));
        // Hebrew and Arabic come in the order of drawing, which may be backwards.
        let right_to_left = count(|text| {
            text.starts_with(
                |c| matches!(c, '\u{590}'..='\u{6ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}'),
            )
        });
        if unknown * 3 > seen || (self.failed && seen == 0) {
            Some(Loss::Whole)
        } else if self.failed || (unknown + right_to_left) * 100 > seen {
            Some(Loss::Part)
        } else {
            // A scan may carry a stamp or a page number as text, and letters may be drawn as curves.
            let is_picture = seen == 0 && (self.picture_area > 0.0 || self.curves > 200);
            (is_picture || (seen < 40 && self.picture_area > LARGE_PICTURE)).then_some(Loss::Scanned)
        }
    }
}

/// A point of the page, as seen by a reader of text that runs in the direction `turn`.
pub(super) fn upright(Point { x, y }: Point, turn: u8) -> (f64, f64) {
    match turn {
        0 => (x, -y),
        1 => (y, x),
        2 => (-x, y),
        _ => (-y, -x),
    }
}

impl ContentHandler for Drawing<'_> {
    fn on_char(&mut self, event: CharEvent) {
        let matrix = |[a, b, c, d, e, f]: [f64; 6]| Ctm { a, b, c, d, e, f };
        let to_page = matrix(event.text_matrix).concat(&matrix(event.ctm));
        let at = |x: f64, y: f64| to_page.transform_point(Point::new(x, y + event.rise));
        let step = |length: f64| if event.is_vertical { at(0.0, -length) } else { at(length, 0.0) };
        let (origin, ahead) = (at(0.0, 0.0), step(event.font_size));
        let turn = match (ahead.x - origin.x, ahead.y - origin.y) {
            (x, y) if x.abs() >= y.abs() => {
                if x >= 0.0 {
                    0
                } else {
                    2
                }
            }
            (_, y) => {
                if y > 0.0 {
                    1
                } else {
                    3
                }
            }
        };
        let (left, baseline) = upright(origin, turn);
        let right = upright(step(if event.is_vertical { event.font_size } else { event.advance }), turn).0;
        let size = (to_page.c.hypot(to_page.d) * event.font_size).abs();
        if !(left + right + baseline + size).is_finite() {
            return;
        }
        if self.font.0 != event.font_name {
            let name = event.font_name.to_lowercase();
            let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
            let is_monospaced = has(&["mono", "courier", "consol", "menlo", "monl", "cmtt", "sftt", "code"])
                && !has(&["monotype", "unicode"]);
            self.font =
                (event.font_name.clone(), has(&["bold", "black", "cmbx", "sfbx", "-medi"]), is_monospaced);
        }
        let text = match event.unicode {
            Some(text) if !text.starts_with("(cid:") && !self.unmapped.contains(&event.font_name) => {
                ordinary(text)
            }
            _ => UNKNOWN.to_owned(),
        };
        let (_, is_bold, is_monospaced) = self.font;
        // Bitmap fonts give a size of their own, which is no guide to spacing.
        let size = if size * 3.0 < right - left { (right - left) * 2.0 } else { size };
        self.glyphs.push(Glyph {
            text,
            left,
            right: right.max(left),
            baseline,
            size,
            turn,
            is_bold,
            is_monospaced,
        });
    }

    fn on_path_painted(&mut self, event: PathEvent) {
        let (mut start, mut last) = (Point::new(0.0, 0.0), Point::new(0.0, 0.0));
        for segment in event.segments {
            match segment {
                PathSegment::MoveTo(point) => (start, last) = (point, point),
                PathSegment::LineTo(point) => self.strokes.push((std::mem::replace(&mut last, point), point)),
                PathSegment::ClosePath => self.strokes.push((std::mem::replace(&mut last, start), start)),
                PathSegment::CurveTo { end, .. } => (last, self.curves) = (end, self.curves + 1),
            }
        }
    }

    fn on_image(&mut self, event: ImageEvent) {
        let [a, b, c, d, ..] = event.ctm;
        self.picture_area += (a * d - b * c).abs();
    }

    fn on_warning(&mut self, warning: ExtractWarning) {
        self.failed |= warning.code == ExtractWarningCode::MalformedObject;
    }
}

/// The characters that a person would type: letters for a ligature, 月 for the radical that looks like it.
fn ordinary(text: String) -> String {
    match text.chars().next() {
        Some('\u{fb00}'..='\u{fb06}' | '\u{2f00}'..='\u{2fd5}' | '\u{f900}'..='\u{faff}') => {
            text.nfkc().collect()
        }
        // The bullets of Symbol and Wingdings.
        Some('\u{f0b7}' | '\u{f0a7}' | '\u{f06c}' | '\u{f06e}' | '\u{f075}' | '\u{f0d8}' | '\u{f0fc}') => {
            "•".to_owned()
        }
        Some('\u{ad}') => "-".to_owned(),
        Some('\u{e000}'..='\u{f8ff}' | '\0') => UNKNOWN.to_owned(),
        _ => text,
    }
}
