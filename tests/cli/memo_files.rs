//! Tests of memo_files.
