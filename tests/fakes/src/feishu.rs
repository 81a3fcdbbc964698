//! A fake feishu.
