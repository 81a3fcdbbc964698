//! Holds the fake Feishu to the official Python client, so that our client is not checked only against ourselves.
//! It runs on request, with `LARK_PYTHON` naming a Python that has `lark-oapi`, and contacts only the fake.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use hermes_fakes::{
    eventually,
    feishu::{APP_ID, APP_SECRET, FakeFeishu, OWNER, now},
};
use serde_json::json;

struct Client(Child);

impl Drop for Client {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
#[ignore = "needs lark-oapi"]
fn the_official_client_works_against_the_fake() {
    let feishu = FakeFeishu::start();
    let mut command = Command::new(std::env::var("LARK_PYTHON").expect("set LARK_PYTHON"));
    command.args(["-u", "-c", include_str!("feishu_sdk.py"), feishu.url(), APP_ID, APP_SECRET, OWNER]);
    let mut client = Client(command.env_clear().stdout(Stdio::piped()).spawn().unwrap());
    let lines = BufReader::new(client.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut told = lines.filter_map(|line| line.strip_prefix("told ").map(str::to_owned));

    feishu.scan(&told.next().unwrap(), true);
    assert_eq!(told.next().unwrap(), format!("{APP_ID} {OWNER}"));
    assert_eq!(told.next().unwrap(), "todo done 1470400 1470404");
    eventually("the connection", || (feishu.connections() == 1).then_some(()));

    let pushes =
        |text: &str| feishu.announce(&feishu.write(OWNER, "text", json!({ "text": text }), now()), "p2p");
    assert_eq!((pushes("分成三段的消息"), pushes("whole")), (Some(1), Some(1)));
    let card = feishu.card_with("分成三段的消息");
    assert_eq!(feishu.press(OWNER, &card, "Done")["content"], format!("{OWNER} done"));
    feishu.card_with("pressed");
    assert_eq!(pushes("fail once"), Some(2));
    assert_eq!(feishu.violations(), Vec::<String>::new());
    assert_eq!(pushes("slow once"), Some(2));
    assert_eq!(feishu.violations(), ["a late acknowledgement"]);

    feishu.drop_connections();
    eventually("a new connection", || (feishu.connections() == 1).then_some(()));
    assert_eq!(pushes("list"), Some(1));
    assert_eq!(told.next().unwrap(), "分成三段的消息,whole,fail once,slow once,list");
    feishu.card_with("patched");
}
