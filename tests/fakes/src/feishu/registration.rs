//! Making an app by scanning a QR code.

use std::{collections::HashMap, io::Read};

use axum::{
    Form, Json,
    extract::State,
    http::{HeaderMap, StatusCode},
};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use serde_json::{Value, json};

use super::{APP_ID, APP_SECRET, FakeFeishu, OWNER, Shared};

impl FakeFeishu {
    /// Opens `link` as [`OWNER`] does on the phone, agrees or not, and gives what the app asked for.
    pub fn scan(&self, link: &str, agrees: bool) -> Value {
        let packed = link.split(['?', '&']).find_map(|pair| pair.strip_prefix("addons=")).unwrap();
        let (packed, mut json) = (URL_SAFE_NO_PAD.decode(packed).unwrap(), String::new());
        flate2::read::GzDecoder::new(packed.as_slice()).read_to_string(&mut json).unwrap();
        self.bots().agreed = Some(agrees);
        json.parse().unwrap()
    }
}

pub(super) async fn register(
    State(shared): State<Shared>,
    headers: HeaderMap,
    Form(form): Form<HashMap<String, String>>,
) -> (StatusCode, Json<Value>) {
    let field = |name: &str| form.get(name).map_or("", String::as_str);
    let mut bots = shared.lock().unwrap();
    let answer = match field("action") {
        "init" => json!({ "supported_auth_methods": ["client_secret"] }),
        "begin" if (field("archetype"), field("auth_method")) == ("PersonalAgent", "client_secret") => {
            bots.agreed = None;
            let link = format!("http://{}/page/launcher?user_code=AB-12", headers["host"].to_str().unwrap());
            json!({ "device_code": "device-1", "verification_uri_complete": link, "interval": 1, "expires_in": 600 })
        }
        "poll" if field("device_code") != "device-1" => json!({ "error": "expired_token" }),
        "poll" => match bots.agreed {
            None => json!({ "error": "authorization_pending" }),
            Some(false) => json!({ "error": "access_denied" }),
            Some(true) => json!({
                "client_id": APP_ID, "client_secret": APP_SECRET,
                "user_info": { "open_id": OWNER, "tenant_brand": "feishu" },
            }),
        },
        _ => json!({ "error": "invalid_request" }),
    };
    (if answer["error"].is_null() { StatusCode::OK } else { StatusCode::BAD_REQUEST }, Json(answer))
}
