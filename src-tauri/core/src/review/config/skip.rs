//! Which files are not worth reviewing: those the settings name, and lock, vendored, generated and binary files.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Config;
use crate::review::diff::FileDiff;

/// Worded by the locale key `skip.NAME`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "review/")]
pub enum Skip {
    Ignored,
    Lock,
    Vendored,
    Generated,
    Binary,
}

const LOCK_ENDINGS: &str = ".lock .lockb .lockfile -lock.json -lock.yaml .lock.json .lock.hcl \
                            npm-shrinkwrap.json go.sum go.work.sum package.resolved";
const VENDOR_FOLDERS: &str = "vendor vendored _vendor node_modules third_party third-party thirdparty \
                              bower_components site-packages .venv .yarn";
const GENERATED_FOLDERS: &str = "generated __generated__ dist __pycache__ __snapshots__ .next";
const GENERATED_ENDINGS: &str = ".min.js .min.mjs .min.css .js.map .css.map .bundle.js .pb.go .pb.gw.go .pb.cc \
                                 .pb.h _pb2.py _pb2.pyi _pb2_grpc.py _pb.js _pb.ts _generated.go .gen.go \
                                 .gen.ts .g.dart .freezed.dart .designer.cs .snap";
const BINARY_EXTENSIONS: &str = "png jpg jpeg gif webp avif ico icns bmp tiff pdf zip gz tgz bz2 xz zst 7z rar \
                                 tar jar war class so dylib dll exe o a wasm pyc woff woff2 ttf otf eot mp3 \
                                 mp4 mov wav ogg webm sqlite docx xlsx pptx";
/// Generators sign their work within the first lines.
const HEADER_LINES: usize = 8;

impl Config {
    /// Why a file is left out, as far as its name tells.
    pub fn skips_path(&self, path: &str) -> Option<Skip> {
        if self.ignore_files.matches(path) {
            return Some(Skip::Ignored);
        }
        if self.includes(path) {
            return None;
        }
        let path = path.to_lowercase();
        let (folders, name) = path.rsplit_once('/').unwrap_or(("", &path));
        let named = |endings: &str| endings.split(' ').any(|ending| name.ends_with(ending));
        let under = |known: &str| folders.split('/').any(|folder| known.split(' ').any(|one| one == folder));
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        if named(LOCK_ENDINGS) {
            Some(Skip::Lock)
        } else if under(VENDOR_FOLDERS) {
            Some(Skip::Vendored)
        } else if under(GENERATED_FOLDERS) || named(GENERATED_ENDINGS) || name.contains(".generated.") {
            Some(Skip::Generated)
        } else {
            BINARY_EXTENSIONS.split(' ').any(|known| known == extension).then_some(Skip::Binary)
        }
    }

    /// Why a file is left out, by its name or its first lines.
    pub fn skips(&self, file: &FileDiff, full_text: Option<&str>) -> Option<Skip> {
        let signed = || match full_text {
            Some(text) => text.lines().take(HEADER_LINES).any(is_generator_mark),
            None => file
                .lines()
                .filter(|line| line.new.is_some_and(|number| number as usize <= HEADER_LINES))
                .any(|line| is_generator_mark(&line.text)),
        };
        self.skips_path(&file.path)
            .or(file.binary.then_some(Skip::Binary))
            .or_else(|| (!self.includes(&file.path) && signed()).then_some(Skip::Generated))
    }

    fn includes(&self, path: &str) -> bool {
        self.include_files.matches(path)
    }
}

fn is_generator_mark(line: &str) -> bool {
    let line = line.trim_start().to_lowercase();
    let is_comment = ["//", "#", "/*", "*", "<!--", "--"].iter().any(|mark| line.starts_with(mark));
    is_comment
        && (line.contains("@generated") || (line.contains("generated") && line.contains("do not edit")))
}
