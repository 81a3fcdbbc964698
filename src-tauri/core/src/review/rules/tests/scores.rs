//! Measures the rules: how many planted faults they catch, and what they say about sound code.

use super::*;

/// Prints every finding in the folders of `HDESK_SOUND_CODE`, taking each source file as newly added.
#[test]
#[ignore = "needs folders of code, named in HDESK_SOUND_CODE"]
fn findings_in_sound_code() {
    let folders = std::env::var_os("HDESK_SOUND_CODE").expect("HDESK_SOUND_CODE names folders, like PATH");
    for folder in std::env::split_paths(&folders) {
        let (mut lines, mut errors, mut warnings) = (0, 0, 0);
        for entry in walkdir::WalkDir::new(&folder).sort_by_file_name().into_iter().flatten() {
            let path = entry.path().strip_prefix(&folder).unwrap().to_string_lossy().replace('\\', "/");
            let Some(text) = Syntax::of(&path).and_then(|_| std::fs::read_to_string(entry.path()).ok())
            else {
                continue;
            };
            let file = FileDiff::added(&path, &text);
            if Config::default().skips(&file, Some(&text)).is_some() {
                continue;
            }
            lines += file.additions();
            for RuleFinding { level, rule, line, code, .. } in review(&file, Some(&text)) {
                *(if level == Level::Error { &mut errors } else { &mut warnings }) += 1;
                println!("{} {} {path}:{line}: {}", level.as_str(), rule.id(), code.trim());
            }
        }
        println!("total {}: {lines} lines, {errors} errors, {warnings} warnings", folder.display());
        assert!(lines > 0, "no source files in {}", folder.display());
    }
}
