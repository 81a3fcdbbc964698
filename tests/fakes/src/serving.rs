//! A running `hdesk serve`, for the command-line tests, the browser's and the benchmark.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

/// Killed when dropped.
pub struct Serving {
    pub url: String,
    pub port: u16,
    pub child: Child,
}

impl Serving {
    /// `hdesk` is that program with its data folder. It listens on loopback, and port 0 picks a free one.
    pub fn start(mut hdesk: Command, port: u16, more: &[&str]) -> Self {
        hdesk.args(["serve", "--listen", &format!("127.0.0.1:{port}")]).args(more);
        let mut child = hdesk.stdout(Stdio::piped()).stderr(Stdio::inherit()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let said: serde_json::Value = serde_json::from_str(&line).expect("a line of JSON once it listens");
        let url = said["url"].as_str().unwrap().to_owned();
        Self { port: url.rsplit(':').next().unwrap().parse().unwrap(), url, child }
    }

    /// Without warning.
    pub fn kill(&mut self) {
        let _may_have_ended = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        self.kill();
    }
}
