//! Makes an app from one QR code: the user scans it in Feishu, which then hands over the app's id and secret.

use std::io::Write;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use flate2::{Compression, write::GzEncoder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;
use url::Url;

use super::{Feishu, FeishuFault, TIMEOUT, reply::LARGEST_REPLY, secure_endpoint};
use crate::{Error, Result, services::http::Endpoint};

const SCOPES: [&str; 4] =
    ["im:message.p2p_msg:readonly", "im:message:send_as_bot", "im:message:readonly", "task:task:write"];
const FEISHU: &str = "https://open.feishu.cn";
const LARK: &str = "https://open.larksuite.com";

/// A QR code that waits to be scanned.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[ts(export, export_to = "feishu/")]
#[non_exhaustive]
pub struct FeishuScan {
    pub link: String,
    /// The link as a QR code: a row of modules each, true for dark.
    pub qr: Vec<Vec<bool>>,
    /// How long to wait before asking about it.
    pub wait_seconds: u32,
    ticket: String,
    /// The account has turned out to be Lark's.
    on_lark: bool,
}

impl Feishu {
    pub(crate) async fn begin_scan(&self) -> Result<FeishuScan> {
        let overridden = ["FEISHU_APP_ID", "FEISHU_APP_SECRET", "FEISHU_OWNER"];
        if let Some(name) = overridden.into_iter().find(|name| self.context.config.variable(name).is_some()) {
            return Err(FeishuFault::SetByEnvironment { variable: name.to_owned() }.into());
        }
        let accounts = self.accounts(false).await?;
        let offered = ask(&accounts, &[("action", "init")]).await?;
        let methods = offered["supported_auth_methods"].as_array();
        if !methods.is_some_and(|methods| methods.iter().any(|method| method == "client_secret")) {
            return Err(FeishuFault::ScanUnavailable.into());
        }
        let form = [
            ("action", "begin"),
            ("archetype", "PersonalAgent"),
            ("auth_method", "client_secret"),
            ("request_user_info", "open_id"),
        ];
        let begun = ask(&accounts, &form).await?;
        let link = begun["verification_uri_complete"].as_str().and_then(|link| Url::parse(link).ok());
        let (mut link, ticket) =
            link.zip(begun["device_code"].as_str()).ok_or(FeishuFault::ScanUnavailable)?;
        // A new app only: another program's would share its messages with this one.
        link.query_pairs_mut()
            .append_pair("name", "Hermes Desk")
            .append_pair("createOnly", "true")
            .append_pair("addons", &addons().map_err(Error::internal)?);
        Ok(FeishuScan {
            qr: crate::text::qr_code(link.as_str()).map_err(|_| FeishuFault::ScanUnavailable)?,
            link: link.into(),
            wait_seconds: begun["interval"].as_u64().unwrap_or(5).clamp(1, 60) as u32,
            ticket: ticket.to_owned(),
            on_lark: false,
        })
    }

    /// Gives the scan to ask about next, or none once the app has been made and saved in the settings.
    pub(crate) async fn poll_scan(&self, scan: FeishuScan) -> Result<Option<FeishuScan>> {
        let form = [("action", "poll"), ("device_code", scan.ticket.as_str())];
        let answer = ask(&self.accounts(scan.on_lark).await?, &form).await?;
        let on_lark = scan.on_lark || answer["user_info"]["tenant_brand"] == "lark";
        if let Some((id, secret)) = answer["client_id"].as_str().zip(answer["client_secret"].as_str()) {
            let config = &self.context.config;
            // An owner's id is that person's for one app only.
            config.set("feishu.owner", Value::Null).await?;
            if on_lark && self.context.settings().await?.feishu.app_url.trim_end_matches('/') == FEISHU {
                config.set("feishu.app_url", LARK.into()).await?;
            }
            config.set("feishu.recipient", Value::Null).await?;
            config.set("feishu.app_id", id.into()).await?;
            config.set("feishu.app_secret", secret.into()).await?;
            config.set("feishu.owner", answer["user_info"]["open_id"].clone()).await?;
            return Ok(None);
        }
        match answer["error"].as_str().unwrap_or_default() {
            _ if on_lark != scan.on_lark => Ok(Some(FeishuScan { on_lark, ..scan })),
            "authorization_pending" => Ok(Some(scan)),
            "slow_down" => Ok(Some(FeishuScan { wait_seconds: scan.wait_seconds.saturating_add(5), ..scan })),
            "access_denied" => Err(FeishuFault::ScanDenied.into()),
            "expired_token" => Err(FeishuFault::ScanExpired.into()),
            _ => Err(FeishuFault::ScanUnavailable.into()),
        }
    }

    async fn accounts(&self, on_lark: bool) -> Result<Endpoint> {
        let settings = self.context.settings().await?.feishu;
        secure_endpoint("feishu.app_url", &accounts_of(&settings.app_url, on_lark), &settings.proxy).await
    }
}

/// Feishu and Lark keep accounts on a host of their own. Any other server is asked itself.
fn accounts_of(app_url: &str, on_lark: bool) -> String {
    let host = crate::settings::parse_url(app_url).map(|url| url.origin().ascii_serialization());
    match host.as_deref() {
        Some(FEISHU) if !on_lark => "https://accounts.feishu.cn",
        Some(FEISHU | LARK) => "https://accounts.larksuite.com",
        _ => app_url,
    }
    .to_owned()
}

/// A bare bot with what is used here and no more. The default app may also edit the user's documents.
fn addons() -> std::io::Result<String> {
    let wanted = json!({
        "preset": false,
        "scopes": { "tenant": SCOPES },
        "events": { "items": { "tenant": ["im.message.receive_v1"] } },
        "callbacks": { "items": ["card.action.trigger"] },
    });
    let mut packed = GzEncoder::new(Vec::new(), Compression::best());
    packed.write_all(wanted.to_string().as_bytes())?;
    Ok(URL_SAFE_NO_PAD.encode(packed.finish()?))
}

/// Reads the reply whatever its status, since "pending" is HTTP 400.
async fn ask(accounts: &Endpoint, form: &[(&str, &str)]) -> Result<Value> {
    let request =
        accounts.client.post(accounts.join("oauth/v1/app/registration")).form(form).timeout(TIMEOUT);
    let response = request.send().await.map_err(|cause| accounts.fault(cause))?;
    let body = accounts.body(response, LARGEST_REPLY).await?;
    Ok(serde_json::from_slice(&body).map_err(|_| FeishuFault::ScanUnavailable)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accounts_are_asked_where_the_app_lives() {
        assert_eq!(accounts_of("open.feishu.cn/", false), "https://accounts.feishu.cn");
        assert_eq!(accounts_of(FEISHU, true), "https://accounts.larksuite.com");
        assert_eq!(accounts_of("https://open.corp.example", true), "https://open.corp.example");
    }
}
