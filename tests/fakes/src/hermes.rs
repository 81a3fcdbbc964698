//! A fake hermes.
