//! What spans the jobs: Today, search across everything, and export of everything.
