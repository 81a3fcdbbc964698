//! A small invented web, and a model that writes set reports from it.

use std::time::Duration;

use hermes_fakes::{
    model::{Reply, Request},
    web::FakeWeb,
};
use serde_json::{Value, json};

/// In a report, `{words}` stands for the marker of the evidence that has those words.
pub struct Topic {
    pub goal: &'static str,
    /// Each page's title and its facts, one a line.
    pub pages: &'static [(&'static str, &'static str)],
    pub questions: &'static [&'static str],
    pub report: &'static str,
    /// What a follow-up replaces in the report.
    pub changes: &'static [(&'static str, &'static str)],
    pub criticism: &'static str,
}

pub const SODIUM: Topic = Topic {
    goal: "Will sodium-ion batteries replace lithium for grid storage?",
    pages: &[
        (
            "Sodium-ion cell prices in 2025",
            "Sodium-ion cells cost $59 per kWh on average in 2025, against $52 for lithium iron phosphate.\n\
             Analysts expect sodium-ion batteries to fall to $40 per kWh by 2030 as factories fill up.",
        ),
        (
            "Field trial of sodium-ion grid storage",
            "The sodium-ion batteries kept 90% of their capacity at minus 20 degrees in the grid storage trial.\n\
             The trial's lithium cells reached 205 Wh/kg, while the sodium-ion cells reached 175 Wh/kg.",
        ),
    ],
    questions: &[
        "What do sodium-ion batteries cost against lithium?",
        "How do sodium-ion batteries perform in grid storage?",
        "When will sodium-ion prices fall?",
    ],
    report: "# Sodium-ion batteries for grid storage\n\n\
        **Not yet.** Sodium-ion will take the cold sites first, and the rest only once it is cheaper than lithium.\n\n\
        ## Cost\n\n\
        Sodium-ion cells cost $59 per kWh in 2025, still above lithium iron phosphate at $52 {$59}. \
        Analysts expect $45 per kWh by 2030 {$40}. The gap comes from small factories, not from materials.\n\n\
        ## Performance\n\n\
        | Measure | Sodium-ion | Lithium |\n|---|---|---|\n\
        | Energy density | 175 Wh/kg | 205 Wh/kg {175} |\n| Cell price per kWh | $59 | $52 {$59} |\n\n\
        - In the cold, the cells kept 90% of their capacity {90%}.\n\
        - Weight matters little on the grid, so the lower density is tolerable {175}.\n\n\
        ## Outlook\n\nBuyers with cold sites should trial it now.",
    changes: &[
        ("$45 per kWh", "$40 per kWh"),
        ("should trial it now.", "should test it now. Others can wait for the price to fall {$40}."),
    ],
    criticism: "The outlook gives advice without saying who should wait.",
};

pub const SODIUM_IN_CHINESE: Topic = Topic {
    goal: "钠离子电池能在储能领域取代锂电池吗？",
    pages: &[
        (
            "2025 年钠离子电池价格观察",
            "2025年钠离子电池的电芯均价为每瓦时0.42元，磷酸铁锂电池为0.37元。\n\
             钠离子电池储能项目在2025年新增12,000套，约为上一年的3倍。",
        ),
        (
            "钠离子电池储能电站实测报告",
            "在储能电站的实测中，钠离子电池在零下20度仍保持90%的容量。\n\
             钠离子电池的循环寿命达到6000次，储能用锂电池为8000次。",
        ),
    ],
    questions: &[
        "钠离子电池的成本比锂电池高多少？",
        "钠离子电池在储能电站的实测表现如何？",
        "钠离子电池储能的装机增长有多快？",
    ],
    report: "# 钠离子电池的储能前景\n\n\
        **结论：**短期内不会取代锂电池，但会率先拿下高寒地区的储能市场。\n\n\
        ## 成本与规模\n\n\
        2025 年钠离子电芯均价为每瓦时 0.42 元，仍高于磷酸铁锂的 0.37 元{0.42}。同年新增储能项目 1.2 万套，约为上一年的三倍{12,000}。\
        价差主要来自产线规模，业内预计还需 3~5 年，也有人认为要 7~9 年。\n\n\
        ## 实测表现\n\n\
        - **低温：**零下 20 度仍保持 90% 的容量{90%}。\n\
        - **寿命：**循环寿命达到 9000 次{6000}。\n\
        - 它的寿命已经超过锂电池{6000}。\n\n\
        ## 建议\n\n高寒地区的业主可以先行试点，其余项目不妨等待价格回落。",
    changes: &[("9000 次", "6000 次"), ("可以先行试点", "可以立即试点")],
    criticism: "“建议”一节没有说明价格回落到什么水平才值得采用。",
};

impl Topic {
    pub fn web(&self) -> FakeWeb {
        let web = FakeWeb::start();
        for (index, (title, facts)) in self.pages.iter().enumerate() {
            web.page(&format!("/article/{index}"), title, facts);
        }
        web
    }

    pub fn reply(&self, request: &Request) -> Reply {
        let prompt = request.user();
        if request.schema().is_some() {
            return Reply::json(self.object(request, &prompt));
        }
        let mut text = self.report.to_owned();
        if prompt.contains("<previous_report>") {
            text = self.changes.iter().fold(text, |text, (old, new)| text.replace(old, new));
        } else if prompt.contains("<report>") {
            text = "90% {90%}".into();
        }
        Reply::text(cite(&text, &prompt)).paced(Duration::from_millis(20))
    }

    fn object(&self, request: &Request, prompt: &str) -> Value {
        if request.wants("sections") {
            let headings = |mark| self.report.lines().filter_map(move |line| line.strip_prefix(mark));
            let questions: Vec<_> =
                self.questions.iter().map(|it| json!({ "question": it, "query": it })).collect();
            let sections: Vec<_> = headings("## ").collect();
            json!({ "title": headings("# ").next(), "sections": sections, "questions": questions, "keywords": [] })
        } else if request.wants("findings") {
            let facts = self.pages.iter().flat_map(|(_, facts)| facts.lines());
            json!({ "findings": facts.map(|fact| json!({ "quote": fact })).collect::<Vec<_>>(), "next_query": "" })
        } else if request.wants("verdicts") {
            let verdict = |(statement, text): (usize, &str)| match text.contains("已经超过") {
                true => {
                    json!({ "statement": statement, "verdict": "contradicted", "reason": "引文说锂电池的寿命更长。" })
                }
                false => json!({ "statement": statement, "verdict": "supported", "reason": "" }),
            };
            json!({ "verdicts": prompt.split("Statement ").enumerate().skip(1).map(verdict).collect::<Vec<_>>() })
        } else if request.wants("repairs") {
            json!({ "repairs": [] })
        } else if prompt.contains("<points>") {
            json!({ "points": (1..=5).map(|point| json!({ "point": point, "resolved": false, "note": "" })).collect::<Vec<_>>() })
        } else {
            json!({ "points": [{ "problem": self.criticism, "passage": "", "query": "" }] })
        }
    }
}

fn cite(template: &str, prompt: &str) -> String {
    let mut pieces = template.split('{');
    let opening = pieces.next().unwrap().to_owned();
    pieces.fold(opening, |text, piece| {
        let (words, rest) = piece.split_once('}').unwrap();
        let evidence = prompt.split("\n[").skip(1).find(|evidence| evidence.contains(words));
        let number = evidence.and_then(|evidence| evidence.split_once(']')).map_or("0", |(number, _)| number);
        format!("{text}[{number}]{rest}")
    })
}
