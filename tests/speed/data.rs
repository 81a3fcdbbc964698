//! Fills a data folder through the product's own paths: import, the research pipeline and the reviewer.

use std::{fs, path::Path, time::Instant};

use hermes_core::{
    Clock, Desk, Options,
    research::{Depth, TaskId, TaskOptions},
    review::{ModelUse, RunOptions, Target},
};
use hermes_fakes::{
    github::{self, FakeGithub, Pull},
    model::{self, FakeModel, Reply},
};
use jiff::{ToSpan, ZonedDateTime};
use serde_json::json;

const WORDS: &str = "电池 成本 会议 周报 客户 合同 快递 牛奶 体检 论文 模型 推理 缓存 索引 发布 预算 招聘 设计 咖啡 旅行 \
    battery storage meeting report invoice release latency index cache kernel compiler budget dentist groceries \
    C++ Rust SQLite GPT-5 benchmark migration";
const OPEN_PULLS: u32 = 60;

/// Some words, the same for the same seed. The vocabulary is small, so every search has many matches.
pub fn words(seed: u32, count: u32) -> String {
    let all: Vec<&str> = WORDS.split(' ').collect();
    let mut state = u64::from(seed);
    let mut next = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        all[(state >> 33) as usize % all.len()]
    };
    (0..count).map(|_| next()).collect::<Vec<_>>().join(" ")
}

pub async fn open(folder: &Path, clock: Clock, variables: &[(&str, &str)]) -> Desk {
    let mut options = Options::default();
    options.data_dir = Some(folder.to_owned());
    options.clock = clock;
    options.environment =
        variables.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    Desk::open(options).await.unwrap()
}

#[derive(Clone, Copy)]
pub struct Amount {
    pub memos: u32,
    pub reports: u32,
    pub reviews: u32,
}

/// Does nothing if an earlier run has finished the folder.
pub async fn build(folder: &Path, amount: Amount) {
    let finished = folder.join("built");
    if finished.exists() {
        return;
    }
    if folder.exists() {
        fs::remove_dir_all(folder).unwrap();
    }
    let github = FakeGithub::start();
    let writer = FakeModel::start(|request| {
        let paragraph =
            |line| format!("{}, {} [1].\n\n", words(request.index as u32 * 50 + line, 14), words(line, 6));
        Reply::text(format!(
            "# {}\n\n{}",
            words(request.index as u32, 4),
            (0..40).map(paragraph).collect::<String>()
        ))
    });
    let variables = [
        ("LLM_BASE_URL", writer.url.as_str()),
        ("LLM_MODEL", model::NAME),
        ("GITHUB_API_URL", github.url.as_str()),
        ("GITHUB_TOKEN", github::TOKEN),
    ];
    let desk = open(folder, Clock::default(), &variables).await;
    let started = Instant::now();
    memos(&desk, folder, amount.memos).await;
    eprintln!("imported {} memos in {:.1?}", amount.memos, started.elapsed());
    reports(&desk, folder, amount.reports).await;
    reviews(&desk, &github, amount.reviews).await;
    eprintln!("built {} in {:.0?}", folder.display(), started.elapsed());
    fs::write(finished, "").unwrap();
}

pub fn wait_for_backup(folder: &Path) {
    let is_daily = |file: fs::DirEntry| {
        file.file_name().to_str().is_some_and(|name| name.starts_with("daily") && name.ends_with(".db"))
    };
    let started = Instant::now();
    while !fs::read_dir(folder.join("backups")).into_iter().flatten().flatten().any(is_daily) {
        assert!(started.elapsed().as_secs() < 120, "no daily backup was made");
        std::thread::sleep(std::time::Duration::from_millis(200));
    }
}

/// Six in ten are done. One in ten is pending with a reminder in the coming year.
async fn memos(desk: &Desk, folder: &Path, count: u32) {
    let now = ZonedDateTime::now().datetime();
    let memo = |n: u32| {
        let time = (n % 10 == 9).then(|| now + (i64::from(n) * 525_600 / i64::from(count) + 30).minutes());
        let category = ["工作待办", "生活日常", "想法灵感", "学习笔记", "收藏"][n as usize / 10 % 5];
        json!({
            "content": format!("{} #{n}", words(n, 6)),
            "category": category,
            "needs_reminder": time.is_some(),
            "remind_at": time.map(|time| time.strftime("%Y-%m-%d %H:%M").to_string()),
            "status": if n % 10 < 6 { "已完成" } else { "待处理" },
        })
    };
    let file = folder.join("memos.json");
    fs::write(&file, serde_json::to_vec(&(0..count).map(memo).collect::<Vec<_>>()).unwrap()).unwrap();
    desk.memos().import(&file).await.unwrap();
}

async fn reports(desk: &Desk, folder: &Path, count: u32) {
    let file = folder.join("source.md");
    for n in 0..count {
        fs::write(
            &file,
            (0..40).map(|line| format!("{}.\n\n", words(n * 40 + line, 20))).collect::<String>(),
        )
        .unwrap();
        research(desk, &words(n, 5), &file).await;
    }
}

/// A quick report on one file or folder.
pub async fn research(desk: &Desk, goal: &str, documents: &Path) -> TaskId {
    let docs = vec![documents.display().to_string()];
    let options = TaskOptions { depth: Some(Depth::Quick), docs, docs_only: true, ..Default::default() };
    let run = desk.research().start(goal, options).await.unwrap();
    let id = run.id;
    run.finish().await.unwrap();
    id
}

/// A task whose second version has 499,000 characters: headings, lists, tables, and a citation in each paragraph.
pub async fn long_report(folder: &Path) -> TaskId {
    let desk = open(folder, Clock::default(), &[]).await;
    let file = folder.join("source.md");
    fs::write(&file, "Battery storage costs less each year, and its latency is low.").unwrap();
    let id = research(&desk, "What does battery storage cost?", &file).await;
    let block = |n: u32| match n % 12 {
        0 => format!("## {}\n\n", words(n, 4)),
        5 => format!("- **{}** {}\n- {} [1]\n\n", words(n, 2), words(n + 1, 12), words(n + 2, 12)),
        9 => format!(
            "| {} | {} |\n|---|---|\n| {} | {} |\n\n",
            words(n, 1),
            words(n + 1, 1),
            words(n + 2, 5),
            n
        ),
        _ => format!("{}. {} [1].\n\n", words(n, 25), words(n + 1, 25)),
    };
    let text: String = (0..).flat_map(|n| block(n).chars().collect::<Vec<_>>()).take(499_000).collect();
    desk.research().edit(id, 1, &text).await.unwrap();
    id
}

/// Each is of its own pull request, with 60 changed lines and a finding. The latest few stay open.
async fn reviews(desk: &Desk, github: &FakeGithub, count: u32) {
    for n in 1..=count {
        let lines: String =
            (0..60).map(|line| format!("label_{line} = \"{}\"\n", words(n + line, 3))).collect();
        let code = format!("{lines}logger.info(\"order %s of %s\", order_{n})\n");
        let mut pull =
            Pull::new(&format!("me/project-{}", n % 12), n, &words(n, 5)).file("app.py", "", &code);
        pull.closed = n + OPEN_PULLS <= count;
        let target = Target::Pull { pull: format!("{}#{n}", pull.repo) };
        github.open(pull);
        desk.reviews()
            .run(target, &RunOptions { model: ModelUse::Never, ..Default::default() })
            .await
            .unwrap();
    }
    desk.reviews().refresh().await.unwrap();
}
