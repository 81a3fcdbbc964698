//! What spans the jobs: Today, search across everything, and export of everything.

impl crate::Desk {
    /// Whether this process is running research or a review.
    pub async fn is_busy(&self) -> crate::Result<bool> {
        Ok(false)
    }
}
