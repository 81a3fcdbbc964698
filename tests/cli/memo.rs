//! Tests of memo.
