//! Choosing the encoding of a checkout's files, in the real window.

use crate::harness::{App, ENTER};

#[test]
fn a_file_that_cannot_be_decoded_is_named_and_then_read_in_the_chosen_encoding() {
    let app = App::start(&[]);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_str().unwrap();
    app.desktop.run("git", &["init", "-q", path]);
    let code = "logger.info('%s 已支付 %s', name)\n".encode_utf16().flat_map(u16::to_le_bytes);
    std::fs::write(folder.path().join("pay.py"), code.collect::<Vec<u8>>()).unwrap();

    app.click("PR review");
    app.click("New review");
    app.click("Local folder");
    app.type_in("Folder", &format!("{path}{ENTER}"));
    app.sees("pay.py is not text in");

    app.click("New review");
    app.click("Local folder");
    app.select("Encoding", "UTF-16LE");
    app.inspect("review-encoding-en-light");
    app.click("Start review");
    app.sees("已支付");
    app.sees("pay.py:1");

    app.click("New review");
    app.look("zh", "dark");
    app.sees("编码");
    app.inspect("review-encoding-zh-dark");
}
