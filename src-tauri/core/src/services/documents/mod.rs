//! Reads the text of the user's own files.

/// If this process was started to extract a PDF, does so and exits. Both binaries call this first.
pub fn serve_child_process() {}
