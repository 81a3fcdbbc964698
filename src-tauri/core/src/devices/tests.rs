use serde_json::json;

use super::*;
use crate::Clock;

fn devices() -> (tempfile::TempDir, Devices, impl Fn(i64)) {
    let at = |minutes: i64| Moment(1_800_000_000_000 + minutes * 60_000).in_zone(&jiff::tz::TimeZone::UTC);
    let clock = Clock::manual(at(0));
    let (folder, context) =
        Context::for_test(clock.clone(), &[("GITHUB_TOKEN", "planted-in-the-environment")]);
    let after = move |minutes: i64| clock.set(at(minutes));
    (folder, Devices::new(context), after)
}

#[tokio::test]
async fn a_code_pairs_once_however_it_is_typed_and_only_for_ten_minutes() {
    let (_folder, devices, after) = devices();
    let spellings: [fn(&NewDevice) -> String; 3] = [
        |new| new.url.clone(),
        |new| new.code.to_lowercase().replace('-', " "),
        |new| new.code.replace('0', "O").replace('1', "l"),
    ];
    for spell in spellings {
        let new = devices.add("phone", false).await.unwrap();
        assert_eq!(devices.recognise(&new.code).await.unwrap(), None);
        let cookie = devices.pair(&spell(&new)).await.unwrap().unwrap();
        assert_eq!(devices.recognise(&cookie).await.unwrap(), Some(new.id));
        assert_eq!(devices.pair(&new.code).await.unwrap(), None);
    }
    let late = devices.add("tablet", false).await.unwrap();
    for minutes in [10, -1] {
        after(minutes);
        assert_eq!(devices.pair(&late.code).await.unwrap(), None, "{minutes}");
    }
    assert_eq!(devices.pair("").await.unwrap(), None);
    after(9);
    assert!(devices.pair(&late.code).await.unwrap().is_some());
}

#[tokio::test]
async fn a_use_is_listed_and_a_removed_device_is_unknown() {
    let (_folder, devices, after) = devices();
    let new = devices.add("  my\nscript ", true).await.unwrap();
    let (token, listed) = (new.token.unwrap(), devices.list().await.unwrap().remove(0));
    assert_eq!((listed.name.as_str(), listed.last_used_at), ("my script", None));
    for minutes in [20, 90] {
        after(minutes);
        assert_eq!(devices.recognise(&token).await.unwrap(), Some(new.id));
        let listed = devices.list().await.unwrap().remove(0);
        assert_eq!((listed.last_used_at, listed.link_ends_at), (Some(devices.context.clock.now()), None));
    }
    devices.remove(new.id).await.unwrap();
    assert_eq!(devices.recognise(&token).await.unwrap(), None);
    assert_eq!(devices.remove(new.id).await.unwrap_err().code, "serve.no_such_device");
    assert_eq!(devices.add(" ", true).await.err().unwrap().code, "serve.bad_name");
}

#[tokio::test]
async fn a_device_sees_and_changes_only_the_listed_settings() {
    let (_folder, devices, _) = devices();
    let config = &devices.context.config;
    let all = config.list().await.unwrap();
    let addresses: Vec<_> =
        all.keys().filter(|key| key.ends_with("_url") && !key.starts_with("serve.")).collect();
    assert!(addresses.len() > 8);
    for key in &addresses {
        config.set(key, "https://a.example/planted?key=planted".into()).await.unwrap();
    }
    config.set("model.api_key", "planted-key".into()).await.unwrap();
    config.set("model.proxy", "http://planted.example:1".into()).await.unwrap();
    devices.set("general.theme".into(), "dark".into()).await.unwrap();

    let view = json!(devices.view().await.unwrap());
    assert!(!view.to_string().contains("planted"), "{view}");
    assert_eq!(view["view"]["settings"]["model"]["base_url"], "https://a.example");
    assert_eq!(view["view"]["settings"]["general"]["theme"], "dark");
    let changeable: Vec<String> = serde_json::from_value(view["changeable"].clone()).unwrap();
    assert!(changeable.iter().all(|key| all.contains_key(key) && !addresses.contains(&key)));
    for key in all.keys().filter(|key| !changeable.contains(key)) {
        let refusal = devices.set(key.clone(), json!(null)).await.unwrap_err();
        assert_eq!(refusal.code, "serve.only_at_home", "{key}");
    }
}

#[tokio::test]
async fn a_link_starts_with_the_public_address_or_else_where_the_server_listened() {
    let (_folder, devices, _) = devices();
    let url = async || devices.add("phone", false).await.unwrap().url;
    assert!(url().await.starts_with("http://127.0.0.1:8787/#pair="));
    devices.note_served_at("http://127.0.0.1:4000").unwrap();
    assert!(url().await.starts_with("http://127.0.0.1:4000/#pair="));
    let config = &devices.context.config;
    config.set("serve.public_url", "Desk.Example/".into()).await.unwrap();
    assert!(url().await.starts_with("https://desk.example/#pair="));
    let refusal = config.set("serve.public_url", "https://a.example/desk".into()).await.unwrap_err();
    assert_eq!(refusal.code, "settings.bad_host");
}

#[test]
fn faults_are_worded() {
    crate::error::assert_worded::<ServeFault>();
}
