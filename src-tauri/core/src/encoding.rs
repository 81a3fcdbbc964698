//! The one place where bytes become text.

use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::UTF_8;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Error, Result, error::BaseFault};

/// A text encoding, parsed from a WHATWG label such as `gbk`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(into = "String", try_from = "String")]
#[ts(export, type = "string")]
#[non_exhaustive]
pub struct Encoding(&'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Self> {
        let known = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        known.map(Self).ok_or_else(|| BaseFault::UnknownEncoding { label: label.to_owned() }.into())
    }
}

impl TryFrom<String> for Encoding {
    type Error = Error;

    fn try_from(label: String) -> Result<Self> {
        label.parse()
    }
}

impl From<Encoding> for String {
    fn from(encoding: Encoding) -> Self {
        encoding.0.name().to_owned()
    }
}

/// The text of a file or page.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export)]
#[non_exhaustive]
pub struct Decoded {
    pub text: String,
    /// Names the encoding if it was guessed and is not UTF-8. Show it to the user.
    pub guess: Option<Error>,
}

impl Decoded {
    /// Decodes by a byte-order mark, else by `given`, else by a guess. `name` is the file's, for messages.
    pub fn from_bytes(name: &str, bytes: &[u8], given: Option<Encoding>) -> Result<Self> {
        let wanted = given.map_or_else(
            || {
                // The detector would say the same, at a fraction of the speed.
                if std::str::from_utf8(bytes).is_ok() {
                    return UTF_8;
                }
                let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
                detector.feed(bytes, true);
                detector.guess(None, Utf8Detection::Allow)
            },
            |given| given.0,
        );
        let (text, used, is_malformed) = wanted.decode(bytes);
        let (path, encoding) = (name.to_owned(), used.name().to_owned());
        // A zero fits every encoding, and is in no text.
        if is_malformed || text.contains('\0') {
            return Err(BaseFault::WrongEncoding { path, encoding }.into());
        }
        let was_guessed = given.is_none() && used == wanted && used != UTF_8;
        let guess = was_guessed.then(|| BaseFault::EncodingGuessed { path, encoding }.into());
        Ok(Self { text: text.into_owned(), guess })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encoded(label: &str, text: &str) -> Vec<u8> {
        label.parse::<Encoding>().unwrap().0.encode(text).0.into_owned()
    }

    #[test]
    fn a_guess_is_named_and_a_label_replaces_it() {
        for (label, text) in [
            ("windows-1252", "- ações\n- informação\n"),
            ("EUC-KR", "- 우유 사기\n- 내일 회의\n"),
            ("windows-1251", "- купить хлеб\n"),
            ("GBK", "- 明天下午三点开会\n- 记得买牛奶\n"),
        ] {
            let guessed = Decoded::from_bytes("a.md", &encoded(label, text), None).unwrap();
            assert_eq!(guessed.text, text);
            assert!(guessed.guess.unwrap().to_string().contains(label));
            let told = Decoded::from_bytes("a.md", &encoded(label, text), label.parse().ok()).unwrap();
            assert_eq!((told.text.as_str(), told.guess), (text, None));
        }
    }

    #[test]
    fn utf_8_and_a_byte_order_mark_need_no_word() {
        let marked: Vec<u8> = "\u{feff}# 潮汐".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in ["# 潮汐".as_bytes(), "\u{feff}# 潮汐".as_bytes(), &marked] {
            let decoded = Decoded::from_bytes("a.md", bytes, None).unwrap();
            assert_eq!((decoded.text.as_str(), decoded.guess), ("# 潮汐", None));
        }
    }

    #[test]
    fn bytes_that_do_not_fit_are_refused_with_the_way_out() {
        let unmarked: Vec<u8> = "- milk".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for (bytes, given) in [(encoded("gbk", "潮汐"), "utf-8".parse().ok()), (unmarked.clone(), None)] {
            let message = Decoded::from_bytes("a.md", &bytes, given).unwrap_err().to_string();
            assert!(["a.md", "UTF-8", "--encoding"].iter().all(|part| message.contains(part)), "{message}");
        }
        assert_eq!(Decoded::from_bytes("a.md", &unmarked, "utf-16le".parse().ok()).unwrap().text, "- milk");
        assert_eq!("klingon".parse::<Encoding>().unwrap_err().code, "base.unknown_encoding");
    }
}
