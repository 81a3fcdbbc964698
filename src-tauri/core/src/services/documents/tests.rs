//! Files and folders of every kind, from their names to their stored text.

use std::{fs, io::Write};

use super::{files::read_all_with, *};

pub(super) fn zip(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

async fn read_folder(files: &[(&str, &[u8])]) -> (Vec<Document>, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let (documents, skipped) = read_all_with(&[folder.path().to_owned()], None).await.unwrap();
    (documents, skipped.into_iter().map(|skip| skip.reason.code).collect())
}

#[tokio::test]
async fn in_a_folder_any_text_is_read_whatever_its_name_but_a_key() {
    let key = ["-----BEGIN OPENSSH PRIVATE", " KEY-----\nabc"].concat();
    let (documents, skipped) = read_folder(&[
        ("GPL-2.0", b"You may copy it."),
        ("LICENSE", b"So may you."),
        ("id_ed25519", key.as_bytes()),
        ("logo.svg", b"<svg>words</svg>"),
        ("program", b"\x7fELF\0\0 words"),
        ("tide.py", b"# Range\nlow = 1\n\n\ndef f():\n    return 2\n"),
    ])
    .await;
    let texts: Vec<_> = documents.iter().map(|document| (&*document.title, &*document.text)).collect();
    let code = "```py\n# Range\nlow = 1\n\n\ndef f():\n    return 2\n```";
    assert_eq!(texts, [("GPL-2.0", "You may copy it."), ("LICENSE", "So may you."), ("tide.py", code)]);
    assert_eq!(skipped, ["document.private_key", "document.unsupported", "document.unsupported"]);
}

#[tokio::test]
async fn a_table_within_the_limit_is_not_refused_for_its_long_header() {
    let header =
        ["the height of the tide at the harbour mouth, in metres above the chart's datum"; 8].join(";");
    let csv = format!("{header}\n{}", "1;2;3;4;5;6;7;8\n".repeat(20_000));
    let (documents, skipped) = read_folder(&[("tides.csv", csv.as_bytes())]).await;
    assert_eq!((documents[0].text.lines().count(), skipped.len()), (20_002, 0));
}

#[tokio::test]
async fn an_archive_that_unpacks_past_the_limit_is_refused_unread() {
    let mut bytes = zip(&[("word/document.xml", "<document/>")]);
    let listing = bytes.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    bytes[listing + 24..listing + 28].copy_from_slice(&(201_u32 << 20).to_le_bytes());
    let (_, skipped) = read_folder(&[("a.docx", &bytes), ("b.epub", &bytes)]).await;
    assert_eq!(skipped, ["document.unpacks_too_large"; 2]);
}

#[tokio::test]
async fn a_folder_gives_its_documents_and_says_why_the_rest_were_left_out() {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in [
        ("a.md", &b"\xef\xbb\xbf# Tides\r\n\r\n\r\nTwo a day.\r\n"[..]),
        ("b.TXT", &encoding_rs::GBK.encode("每天有两次潮汐，涨落的时间各不相同。").0),
        (".hidden.md", b"Never read"),
        ("c.png", b"\x89PNG\0\0"),
        ("d.txt", &[1, 2, 3, 4, 5, 6, 7]),
        ("e.md", b"\n"),
        ("f.docx", b"not a zip"),
        ("g.txt", b""),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    fs::File::create(folder.path().join("g.txt")).unwrap().set_len(11 << 20).unwrap();
    let paths = [folder.path().to_owned(), folder.path().join("a.md"), folder.path().join("gone")];
    let (documents, skipped) = read_all_with(&paths, None).await.unwrap();
    let read: Vec<_> =
        documents.iter().map(|document| (document.title.as_str(), document.text.as_str())).collect();
    assert_eq!(read, [("Tides", "# Tides\n\nTwo a day."), ("b.TXT", "每天有两次潮汐，涨落的时间各不相同。")]);
    let reasons: Vec<_> =
        skipped.iter().map(|skip| skip.reason.code.trim_start_matches("document.")).collect();
    assert_eq!(reasons, ["unsupported", "not_text", "no_text", "damaged", "too_large", "base.file_missing"]);
}

#[tokio::test]
async fn a_guessed_encoding_is_named_and_a_given_one_is_obeyed() {
    let folder = tempfile::tempdir().unwrap();
    let paths = [folder.path().join("a.txt")];
    for (label, text) in [("windows-1252", "ações e informação"), ("euc-kr", "우유 사기\n내일 회의")]
    {
        let encoding = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap();
        fs::write(&paths[0], encoding.encode(text).0).unwrap();
        let guessed = read_all_with(&paths, None).await.unwrap().0.remove(0);
        assert_eq!(
            (guessed.text.as_str(), guessed.warnings[0].code.as_str()),
            (text, "base.encoding_guessed")
        );
        let told = read_all_with(&paths, label.parse().ok()).await.unwrap().0.remove(0);
        assert_eq!((told.text.as_str(), told.warnings), (text, Vec::new()));
        let (_, skipped) = read_all_with(&paths, "utf-8".parse().ok()).await.unwrap();
        assert_eq!(skipped[0].reason.code, "base.wrong_encoding");
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_name_that_is_not_utf_8_is_found_again_from_its_text() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(OsStr::from_bytes(b"\xb3\xb1/caf\xe9.txt"));
    fs::create_dir(path.parent().unwrap()).unwrap();
    fs::write(&path, "Two a day.").unwrap();
    let (documents, _) = read_all_with(&[path.display().to_string().into()], None).await.unwrap();
    assert_eq!(documents[0].text, "Two a day.");
}
