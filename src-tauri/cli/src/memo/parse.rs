//! `hdesk memo parse`: the reading of one text, or of each line of stdin.

use hermes_core::{Decoded, Desk, Encoding, Error, Result};
use serde::Deserialize;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};

use super::{
    arguments::{self, Time},
    print::Printer,
};
use crate::output::Exit;

/// In bytes: room for the longest memo with every character escaped.
const LONGEST_LINE: u64 = 1 << 20;
/// For stdin in a given encoding, which is read whole.
const LARGEST_INPUT_MB: u64 = 100;

#[derive(clap::Args)]
pub struct Parse {
    /// Without it, each line of stdin is read: {"text": "…", "now": "…"}
    text: Option<String>,
    /// Read as if it were this local time
    #[arg(long, value_name = "YYYY-MM-DDTHH:MM:SS", value_parser = arguments::time)]
    now: Option<Time>,
    /// The encoding of stdin, such as gbk or utf-16le [default: utf-8, as JSON is]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<Encoding>,
}

#[derive(Deserialize)]
struct Line {
    text: String,
    now: Option<String>,
}

impl Parse {
    pub async fn run(self, desk: &Desk, print: &Printer<'_>) -> Result<Exit> {
        let reader = desk.memos().reader().await?;
        let show = |text: &str, now: Option<Time>| -> Result<Exit> {
            let now = now.and_then(|now| now.zoned(&print.zone)).unwrap_or_else(|| desk.clock().zoned());
            print.reading(text, &reader.read_fully(text, &now)?);
            Ok(Exit::Done)
        };
        if let Some(text) = &self.text {
            return show(text, self.now);
        }
        let unreadable = |cause| Error::reading("stdin".as_ref(), &cause);
        let (mut stdin, mut bytes): (Box<dyn AsyncRead + Unpin>, _) =
            (Box::new(tokio::io::stdin()), Vec::new());
        if self.encoding.is_some() {
            let most = LARGEST_INPUT_MB << 20;
            if stdin.take(most + 1).read_to_end(&mut bytes).await.map_err(unreadable)? as u64 > most {
                let limit = LARGEST_INPUT_MB.to_string();
                print.out.note(&print.out.text("memo.cli.large_input", &[("limit_mb", &limit)]));
                return Ok(Exit::BadInput);
            }
            stdin = Box::new(std::io::Cursor::new(Decoded::from_bytes("stdin", &bytes, self.encoding)?.text));
        }
        let mut stdin = BufReader::new(stdin);
        for number in 1_u64.. {
            bytes.clear();
            let read = (&mut stdin).take(LONGEST_LINE).read_until(b'\n', &mut bytes).await;
            if read.map_err(unreadable)? == 0 {
                break;
            }
            let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
            if json.is_empty() {
                continue;
            }
            let Some((text, now)) = parse_line(json) else {
                print.out.note(&print.out.text("memo.cli.bad_line", &[("line", &number.to_string())]));
                return Ok(Exit::BadInput);
            };
            show(&text, now.or(self.now))?;
        }
        Ok(Exit::Done)
    }
}

fn parse_line(json: &[u8]) -> Option<(String, Option<Time>)> {
    let Line { text, now } = serde_json::from_slice(json).ok()?;
    Some((text, now.as_deref().map(arguments::time).transpose().ok()?))
}
