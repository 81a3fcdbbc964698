//! Runs `hdesk` on a data folder of its own, with none of the developer's settings.

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::Value;

pub struct Hdesk {
    home: tempfile::TempDir,
    variables: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Hdesk {
    /// In English, in the time zone of Shanghai.
    pub fn new() -> Self {
        Self { home: tempfile::tempdir().unwrap(), variables: Vec::new() }
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    /// The working folder, for files that a test makes.
    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub fn data_dir(&self) -> PathBuf {
        self.home().join("data")
    }

    /// `HDESK_TEST_BINARY` points the tests at another build, such as an installed one.
    pub fn command(&self, args: &[&str]) -> Command {
        let binary =
            std::env::var("HDESK_TEST_BINARY").unwrap_or_else(|_| env!("CARGO_BIN_EXE_hdesk").into());
        let kept = ["PATH", "SYSTEMROOT", "TEMP", "TMP"];
        let mut command = Command::new(binary);
        command
            .args(args)
            .current_dir(self.home())
            .env_clear()
            .envs(std::env::vars().filter(|(name, _)| kept.contains(&name.to_uppercase().as_str())))
            .envs([("HOME", self.home()), ("HDESK_DATA_DIR", &self.data_dir())])
            .envs([("TZ", "Asia/Shanghai"), ("LANG", "en_US.UTF-8")])
            .envs(self.variables.iter().cloned())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn run(&self, args: &[&str]) -> Outcome {
        self.run_with_input(args, b"")
    }

    pub fn run_with_input(&self, args: &[&str], input: &[u8]) -> Outcome {
        let mut child = self.command(args).stdin(Stdio::piped()).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_vec());
        std::thread::spawn(move || stdin.write_all(&input));
        child.wait_with_output().unwrap().into()
    }

    /// Runs with `--json`, expects exit 0, and parses the result.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        self.run(&[args, &["--json"]].concat()).exits(0).json()
    }
}

impl From<std::process::Output> for Outcome {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout: {}\nstderr: {}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|cause| panic!("{cause}: {self:?}"))
    }
}
