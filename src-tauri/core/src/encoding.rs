//! Turns the bytes of a file or page into text, whatever editor or server wrote them.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, GB18030, UTF_8, UTF_16BE, UTF_16LE};

/// Decodes by byte-order mark, then the `declared` charset, then the content.
pub(crate) fn decode(bytes: &[u8], declared: Option<&str>) -> String {
    let declared = declared.and_then(|label| Encoding::for_label(label.as_bytes()));
    // `decode` lets a byte-order mark override the encoding that it is given.
    declared.unwrap_or_else(|| guess(bytes)).decode(bytes).0.into_owned()
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    // Without a mark, UTF-16 shows as zero bytes that favour one side of each pair.
    let zeros =
        |offset: usize| bytes.iter().take(4096).skip(offset).step_by(2).filter(|byte| **byte == 0).count();
    let (even, odd, least) = (zeros(0), zeros(1), bytes.len().min(4096) / 40);
    if odd > least && odd > even * 4 {
        return UTF_16LE;
    }
    if even > least && even > odd * 4 {
        return UTF_16BE;
    }
    match std::str::from_utf8(bytes) {
        Ok(_) => return UTF_8,
        // Text that a size cap cut inside a character.
        Err(cut) if cut.error_len().is_none() && !bytes[..cut.valid_up_to()].is_ascii() => return UTF_8,
        Err(_) => {}
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..bytes.len().min(1 << 18)], true);
    let guessed = detector.guess(None, Utf8Detection::Deny);
    // A few Chinese words are too little for the detector, which then names some alphabet or Korean.
    let unlikely =
        guessed.is_single_byte() || guessed == encoding_rs::EUC_KR || guessed == encoding_rs::EUC_JP;
    let high_runs_are_pairs = || bytes.split(u8::is_ascii).all(|run| run.len() % 2 == 0);
    if unlikely && bytes.len() < 4096 && high_runs_are_pairs() && !GB18030.decode(bytes).2 {
        GB18030
    } else {
        guessed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_text_as_people_save_it() {
        let text = "content,category\n买牛奶,生活日常\n";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [
            text.as_bytes().to_vec(),
            [b"\xef\xbb\xbf", text.as_bytes()].concat(),
            GB18030.encode(text).0.into_owned(),
            [&b"\xff\xfe"[..], &little].concat(),
            little,
            big,
        ] {
            assert_eq!(decode(&bytes, None), text);
        }
        assert_eq!(decode(&GB18030.encode("- 买菜").0, None), "- 买菜");
        assert_eq!(decode(b"caf\xe9 au lait", None), "café au lait");
    }
}
