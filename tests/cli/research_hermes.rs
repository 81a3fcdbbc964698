//! Tests of research_hermes.
