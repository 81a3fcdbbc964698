//! A month of use, made through the core with a clock that starts thirty days ago.

use std::path::Path;

use hermes_core::{
    Clock, Desk, Options,
    memo::{MemoChange, NewMemo},
    research::{Depth, TaskOptions},
    review::{RunOptions, Target},
};
use hermes_fakes::{
    github::{FakeGithub, Pull, TOKEN},
    model::{FakeModel, Quirks, Reply},
};
use jiff::{Timestamp, ToSpan};
use serde_json::json;

use crate::research::script::{SODIUM, SODIUM_IN_CHINESE};

/// How many days ago each was written, and whether it has been done since.
const MEMOS: &[(i32, bool, &str)] = &[
    (30, true, "明天上午十点和设计组过一遍新版首页"),
    (28, false, "每月最后一天下午5点提交报销单"),
    (27, false, "Idea: a changelog that writes itself from merged pull requests"),
    (25, true, "Renew the passport by next Friday"),
    (24, false, "SQLite 的 WAL 模式下读写互不阻塞，但同一时间只能有一个写入者"),
    (22, false, "https://sqlite.org/fts5.html 有空细读"),
    (20, true, "周六下午三点去取快递"),
    (18, false, "TIL git range-diff compares two versions of a rebased branch"),
    (16, false, "灵感：给钠离子电池做一个成本曲线的交互图"),
    (14, true, "Send the Q3 budget to finance tomorrow 2pm"),
    (12, false, "朋友推荐的工具 Excalidraw"),
    (10, true, "给妈妈买生日礼物"),
    (8, false, "跟产品经理对齐一下搜索改版的需求"),
    (5, false, "Buy coffee beans, oat milk and AA batteries"),
    (3, true, "明晚八点看线性代数网课第5讲"),
    (1, false, "Reply to the security audit email in 2 hours"),
    (0, false, "今晚11点59前交电费"),
    (0, false, "Team stand-up every weekday at 9:30am"),
    (0, false, "每周二周四晚上8点半上日语课"),
    (0, false, "Submit the conference talk by 11:55pm today"),
    (0, false, "Dentist next Wednesday 10:30am, remind me 1 hour before"),
    (0, false, "下周一交周报"),
];

const REFUND: &str = r#"import logging

logger = logging.getLogger(__name__)


def refund(db, order_id, amount):
    order = db.find_order(order_id)
    if amount > order.total:
        raise ValueError("refund exceeds the order")
    db.execute(f"UPDATE orders SET refunded = {amount} WHERE id = {order_id}")
    logger.info("Order %s refunded, amount: %s", order.id)
    return order
"#;

async fn open(folder: &Path, clock: &Clock, variables: &[(&str, &str)]) -> Desk {
    let mut options = Options::default();
    options.data_dir = Some(folder.to_owned());
    options.clock = clock.clone();
    options.environment =
        variables.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    Desk::open(options).await.unwrap()
}

pub async fn fill(folder: &Path, github: &FakeGithub) {
    let now = Timestamp::now().in_tz("Asia/Shanghai").unwrap();
    let clock = Clock::manual(now.clone());
    let days_ago = |days: i32| clock.set(&now - days.days());

    let desk = open(folder, &clock, &[]).await;
    for (days, done, text) in MEMOS {
        days_ago(*days);
        let memo = desk.memos().add(NewMemo { content: (*text).into(), ..Default::default() }).await.unwrap();
        if *done {
            desk.memos().change(memo.id, MemoChange::Done).await.unwrap();
        }
    }

    for (days, topic, tag) in [(9, &SODIUM_IN_CHINESE, "储能"), (2, &SODIUM, "energy")] {
        days_ago(days);
        let quirks = Quirks { window: Some(128_000), slots: Some(5), ..Quirks::default() };
        let (model, web) = (FakeModel::with(quirks, |request| topic.reply(request)), topic.web());
        let variables =
            [("LLM_BASE_URL", &*model.url), ("LLM_MODEL", "local-model"), ("SEARXNG_URL", &web.url)];
        let research = open(folder, &clock, &variables).await.research().clone();
        let options =
            TaskOptions { depth: Some(Depth::Deep), allow_private_hosts: true, ..Default::default() };
        research.start(&format!("{} #{tag}", topic.goal), options).await.unwrap().finish().await.unwrap();
    }

    let model = FakeModel::start(|request| {
        let finding = json!({
            "path": "shop/refunds.py", "quote": "if amount > order.total:", "rule": "NULL_CHECK", "level": "error",
            "problem": "`find_order` returns None for an unknown id, so reading `total` crashes.",
            "fix": "Refuse an unknown order first.", "replacement": "    if order is None or amount > order.total:",
        });
        Reply::json(match request.wants("findings") {
            true => {
                json!({ "findings": Vec::from_iter(request.user().contains("order.total").then_some(finding)) })
            }
            false => json!({ "reason": "Nothing checks for None.", "verdict": "stands" }),
        })
    });
    let variables = [
        ("LLM_BASE_URL", &*model.url),
        ("LLM_MODEL", "local-model"),
        ("GITHUB_API_URL", &github.url),
        ("GITHUB_TOKEN", TOKEN),
    ];
    let reviews = open(folder, &clock, &variables).await.reviews().clone();
    let small = |repo, number, title| {
        Pull::new(repo, number, title).file("limits.go", "const wait = 1\n", "const wait = 5\n")
    };
    github.open(small("me/shop", 61, "Try a one-page checkout").draft());
    github.open(small("acme/gateway", 212, "支付回调：重试间隔改为 5 秒").by("contributor").requesting("me"));
    for (days, pull) in [
        (13, small("me/docs", 9, "Wait longer for the link checker")),
        (
            1,
            Pull::new("me/shop", 58, "Let support refund part of an order").file(
                "shop/refunds.py",
                "",
                REFUND,
            ),
        ),
    ] {
        days_ago(days);
        let target = Target::Pull { pull: format!("{}#{}", pull.repo, pull.number) };
        github.open(pull);
        reviews.run(target, &RunOptions::default()).await.unwrap();
    }
    days_ago(0);
    reviews.refresh().await.unwrap();
}
