//! The app's command line, where no window opens.

use std::process::Command;

use crate::harness::binary;

/// The exit code, stdout and stderr of a launch with no display.
fn launch(arguments: &[&str]) -> (Option<i32>, String, String) {
    let home = tempfile::tempdir().unwrap();
    let mut command = Command::new(binary());
    command.args(arguments).env_clear().env("HOME", home.path()).env("XDG_RUNTIME_DIR", home.path());
    let output = command.output().unwrap();
    (
        output.status.code(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn with_no_display_one_line_names_the_cause_and_hdesk() {
    for arguments in [&[][..], &["--capture"], &["--hidden", "--hidden", "--data-dir", "-data"]] {
        let (code, _, error) = launch(arguments);
        assert_eq!((code, error.lines().count()), (Some(2), 1), "{error}");
        assert!(error.contains("DISPLAY") && error.contains("hdesk"), "{error}");
    }
}

#[test]
fn help_the_version_and_a_mistake_need_no_display() {
    assert_eq!(
        launch(&["-V"]),
        (Some(0), format!("hermes-desk {}\n", env!("CARGO_PKG_VERSION")), String::new())
    );
    let (code, help, _) = launch(&["--help"]);
    assert!(code == Some(0) && help.contains("--data-dir"), "{help}");
    for mistake in ["--captuer", "--data-dir"] {
        let (code, _, error) = launch(&[mistake]);
        assert!(code == Some(2) && error.contains(mistake), "{error}");
    }
}
