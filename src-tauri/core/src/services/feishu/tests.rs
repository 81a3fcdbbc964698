use hermes_fakes::feishu::{self as fake, FakeFeishu};
use serde_json::json;

use super::*;
use crate::Clock;

async fn set_up(settings: &[(&str, &str)]) -> (tempfile::TempDir, Feishu) {
    let (folder, context) = Context::for_test(Clock::default(), &[]);
    for (key, value) in settings {
        context.config.set(&format!("feishu.{key}"), (*value).into()).await.unwrap();
    }
    (folder, Feishu::new(context))
}

async fn send(feishu: &Feishu, text: &str) -> Result<(), String> {
    feishu.bot().await.unwrap().unwrap().send(text, text).await.map_err(|refusal| refusal.error.code)
}

#[test]
fn feishu_faults_are_worded() {
    crate::error::assert_worded::<FeishuFault>();
}

#[test]
fn signs_as_other_implementations_do() {
    assert_eq!(webhook::sign(1599360473, "demo"), "l1N0gAcBjdwBvGm1xMjOF0XSyaLRpR7tuO5dHfhAYc8=");
    assert_eq!(webhook::sign(1779243300, "密钥abc"), "QX9W82VZOYdjTPAbKyPLqBM4D9JphHtqB9F50Ve+/gg=");
}

#[test]
fn the_code_decides_and_not_the_status() {
    for (status, body, expected) in [
        (200, json!({"code": 0}), None),
        (200, json!({"StatusCode": 0}), None),
        (200, json!({"code": 19021, "StatusCode": 0}), Some(Outcome::Lasting)),
        (200, json!({"code": 11232}), Some(Outcome::Passing)),
        (400, json!({"code": 9499, "msg": "too many request"}), Some(Outcome::Passing)),
        (400, json!({"code": 9499, "msg": "Bad Request"}), Some(Outcome::Lasting)),
        (429, json!({"code": 99991403}), Some(Outcome::Lasting)),
        (200, json!({}), Some(Outcome::Unknown)),
        (502, json!(null), Some(Outcome::Unknown)),
        (404, json!(null), Some(Outcome::Lasting)),
    ] {
        let judged = reply::judge(String::new(), status.try_into().unwrap(), &body);
        assert_eq!(judged.map(|(_, outcome)| outcome), expected, "{status} {body}");
    }
}

#[tokio::test]
async fn a_webhook_needs_its_secret_and_keyword() {
    let server = FakeFeishu::start().with_secret("right secret").with_keyword("Desk");
    let (_folder, feishu) =
        set_up(&[("webhook_url", &server.webhook_url()), ("secret", "wrong secret")]).await;
    assert_eq!(send(&feishu, "hi").await.unwrap_err(), "feishu.bad_signature");
    feishu.context.config.set("feishu.secret", "right secret".into()).await.unwrap();
    assert_eq!(send(&feishu, "hi").await.unwrap_err(), "feishu.no_keyword");
    feishu.context.config.set("feishu.keyword", "Desk".into()).await.unwrap();
    send(&feishu, "hi").await.unwrap();
    send(&feishu, "Desk lamp").await.unwrap();
    assert_eq!(server.texts(), ["hi\nDesk", "Desk lamp"]);
    assert_eq!(feishu.check().await.unwrap()[0].error, None);
}

#[tokio::test]
async fn text_mentions_nobody_and_always_fits() {
    let server = FakeFeishu::start();
    let (_folder, feishu) = set_up(&[("webhook_url", &server.webhook_url())]).await;
    send(&feishu, "<at user_id=\"all\">所有人</at>").await.unwrap();
    send(&feishu, &"\"<长".repeat(10_000)).await.unwrap();
    assert_eq!(server.texts()[0], "＜at user_id=\"all\">所有人＜/at>");
    assert!(server.texts()[1].ends_with('…'));
}

#[tokio::test]
async fn an_app_bot_keeps_its_token_renews_it_and_never_doubles() {
    let server = FakeFeishu::start();
    let (_folder, feishu) = set_up(&[
        ("app_url", server.url()),
        ("app_id", fake::APP_ID),
        ("app_secret", fake::APP_SECRET),
        ("recipient", "ou_me"),
    ])
    .await;
    for text in ["one", "one", "two"] {
        send(&feishu, text).await.unwrap();
    }
    assert_eq!(server.tokens_issued(), 1);
    server.revoke_token();
    send(&feishu, "three").await.unwrap();
    assert_eq!(server.texts(), ["one", "two", "three"]);
    feishu.context.config.set("feishu.app_secret", "another secret".into()).await.unwrap();
    assert_eq!(send(&feishu, "four").await.unwrap_err(), "feishu.app_refused");
}
