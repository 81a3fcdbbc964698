//! A fake github.
