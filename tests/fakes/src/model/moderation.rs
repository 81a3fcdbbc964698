//! How each provider refuses text that its moderation objects to. None of them names the text.

use serde_json::{Value, json};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Moderator {
    DeepSeek,
    Qwen,
    Kimi,
    Zhipu,
    Azure,
    /// Takes the prompt, and ends its answer with `finish_reason: "content_filter"`.
    MidAnswer,
}

impl Moderator {
    pub const ALL: [Self; 6] =
        [Self::DeepSeek, Self::Qwen, Self::Kimi, Self::Zhipu, Self::Azure, Self::MidAnswer];

    /// The value of `error` in its HTTP 400.
    pub(super) fn refusal(self) -> Option<Value> {
        let (code, message) = match self {
            Self::DeepSeek => ("invalid_request_error", "Content Exists Risk"),
            Self::Qwen => ("data_inspection_failed", "Input data may contain inappropriate content."),
            Self::Kimi => {
                let message = "The request was rejected because it was considered high risk";
                return Some(json!({ "code": 400, "message": message, "type": "content_filter" }));
            }
            Self::Zhipu => ("1301", "系统检测到输入或生成内容可能包含不安全或敏感内容。"),
            Self::Azure => ("content_filter", "The response was filtered due to the prompt."),
            Self::MidAnswer => return None,
        };
        Some(json!({ "code": code, "message": message }))
    }
}
