//! What a file's columns or properties hold, by their names.

use crate::memo::time::folded;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Field {
    Content,
    Category,
    NeedsReminder,
    RemindAt,
    Status,
    /// What the full export adds, as JSON.
    Details,
    /// This and the rest are other programs' columns. A value there that cannot be read is named, and stops nothing.
    Title,
    DueDate,
    Date,
    Time,
    Done,
}

impl Field {
    /// The five that an export has.
    pub const OWN: [Self; 5] =
        [Self::Content, Self::Category, Self::NeedsReminder, Self::RemindAt, Self::Status];

    /// In any letter case and spacing.
    pub fn named(name: &str) -> Option<Self> {
        let usual = ["content", "category", "needs_reminder", "remind_at", "status"];
        if let Some(index) = usual.iter().position(|known| *known == name) {
            return Some(Self::OWN[index]);
        }
        let name = folded::fold(name.get(..name.floor_char_boundary(60))?);
        let name: String = name.split('(').next()?.chars().filter(|c| c.is_alphanumeric()).collect();
        Some(match name.as_str() {
            "content" | "text" | "memo" | "内容" | "备忘" | "备忘内容" | "事项" => Self::Content,
            "category" | "分类" | "类别" | "分類" | "類别" => Self::Category,
            "needsreminder" | "needreminder" | "是否提醒" | "需要提醒" | "是否需要提醒" => {
                Self::NeedsReminder
            }
            "remindat" | "remindtime" | "remindertime" | "提醒时间" => Self::RemindAt,
            "hermesdesk" => Self::Details,
            "status" | "状态" | "狀態" => Self::Status,
            "title" | "task" | "taskname" | "todo" | "subject" | "summary" | "标题" | "主题" | "任务"
            | "任务名称" | "待办" | "待办事项" => Self::Title,
            "due" | "duedate" | "dueat" | "dueon" | "deadline" | "reminderdate" | "reminddate"
            | "提醒日期" | "截止" | "截止日期" | "截止时间" | "到期日" | "到期时间" => {
                Self::DueDate
            }
            "date" | "datetime" | "when" | "startdate" | "日期" | "日期时间" | "开始日期" => {
                Self::Date
            }
            "time" | "duetime" | "starttime" | "时间" | "开始时间" => Self::Time,
            "done" | "isdone" | "completed" | "iscompleted" | "完成" | "已完成" | "是否完成" => {
                Self::Done
            }
            _ => return None,
        })
    }

    pub fn is_own(self) -> bool {
        Self::OWN.contains(&self)
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Content | Self::Title)
    }
}
