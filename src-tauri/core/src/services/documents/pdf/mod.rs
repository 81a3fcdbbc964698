//! A PDF as Markdown, page by page. The parser can panic, loop or overflow its stack, so it runs in a child.

mod child;
mod file;
mod glyphs;
mod layout;
mod lines;
mod repair;
mod tables;
#[cfg(test)]
mod tests;

use std::panic::{self, AssertUnwindSafe};

pub(super) use child::read;
pub use child::serve_child_process;

use self::{file::File, glyphs::Drawing, layout::Style, tables::Block};
use super::{Document, DocumentFault, LONGEST_TEXT_MB, blocks::tidy};

/// What was lost of a page.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Loss {
    Scanned,
    Whole,
    Part,
}

fn extract(bytes: &[u8]) -> Result<Document, DocumentFault> {
    let file = File::open(bytes)?;
    let (mut pages, mut losses, mut size) = (Vec::new(), Vec::new(), 0);
    for index in 0..file.page_count() {
        let page = panic::catch_unwind(AssertUnwindSafe(|| read_page(file.draw(index))));
        let (blocks, loss) = page.unwrap_or((Vec::new(), Some(Loss::Whole)));
        size += blocks.iter().map(Block::len).sum::<usize>();
        if size > LONGEST_TEXT_MB << 20 {
            return Err(DocumentFault::TooLarge { limit_mb: LONGEST_TEXT_MB });
        }
        pages.push(blocks);
        losses.push(loss);
    }
    if size == 0 {
        let failed = losses.contains(&Some(Loss::Whole));
        return Err(if failed { DocumentFault::PdfUnreadable } else { DocumentFault::PdfScanned });
    }
    losses.resize(losses.len().max(file.claimed_page_count()), Some(Loss::Whole));

    let (mut document, style) = (file.metadata(), Style::of(&pages));
    for blocks in &pages {
        document.push_page(&tidy(&layout::markdown(blocks, &style)));
    }
    let warnings = [
        page_list(&losses, Loss::Scanned).map(|pages| DocumentFault::PagesScanned { pages }),
        page_list(&losses, Loss::Whole).map(|pages| DocumentFault::PagesUnread { pages }),
        page_list(&losses, Loss::Part).map(|pages| DocumentFault::PagesIncomplete { pages }),
    ];
    document.warnings.extend(warnings.into_iter().flatten().map(Into::into));
    Ok(document)
}

fn read_page(drawing: Drawing<'_>) -> (Vec<Block>, Option<Loss>) {
    let loss = drawing.loss();
    (if loss == Some(Loss::Whole) { Vec::new() } else { tables::find(drawing) }, loss)
}

/// The numbers of the pages with this loss, such as `2, 5–7`.
fn page_list(losses: &[Option<Loss>], loss: Loss) -> Option<String> {
    let numbers: Vec<usize> = (1..=losses.len()).filter(|number| losses[number - 1] == Some(loss)).collect();
    let span = |run: &[usize]| match run {
        [first, .., last] => format!("{first}–{last}"),
        _ => run[0].to_string(),
    };
    let spans: Vec<String> = numbers.chunk_by(|a, b| a + 1 == *b).map(span).collect();
    (!spans.is_empty()).then(|| spans.join(", "))
}
