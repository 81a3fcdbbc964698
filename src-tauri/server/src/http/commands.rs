//! `GET /api` and `POST /api/NAME`: the command table, with a device's grant.

use std::{collections::BTreeMap, sync::LazyLock};

use axum::{
    Extension, Json,
    extract::{Path, Request, State},
    http::StatusCode,
    response::{IntoResponse, Response},
};
use hermes_core::{
    Error,
    api::{Access, Description, commands},
    devices::ServeFault,
};
use serde_json::Value;

use super::{
    App,
    answer::{Refused, json_body},
    events::{self, Followed},
    gate::Caller,
};

/// All but `Local`.
const GRANT: Access = Access::Publish;
const BODY_KB: usize = 5 << 10;
/// Room for 32 MB of files in Base64.
const BODY_WITH_FILES_KB: usize = 48 << 10;

struct Offer {
    is_stream: bool,
    limit_kb: usize,
}

fn offered() -> impl Iterator<Item = Description> {
    commands().describe().filter(|command| command.access <= GRANT)
}

static OFFERS: LazyLock<BTreeMap<&'static str, Offer>> = LazyLock::new(|| {
    let offer = |Description { name, is_stream, input, .. }| {
        let takes_files = input.to_string().contains(r#""base64":"#);
        (name, Offer { is_stream, limit_kb: if takes_files { BODY_WITH_FILES_KB } else { BODY_KB } })
    };
    offered().map(offer).collect()
});

pub(super) async fn list() -> Json<Vec<Description>> {
    Json(offered().collect())
}

pub(super) async fn call(
    State(app): State<App>,
    Extension(caller): Extension<Caller>,
    Path(name): Path<String>,
    request: Request,
) -> Result<Response, Refused> {
    let Some(offer) = OFFERS.get(name.as_str()) else {
        let is_local = commands().list().any(|(known, _)| known == name);
        return Err(match is_local {
            true => Refused::new(StatusCode::FORBIDDEN, ServeFault::OnlyAtHome { key: name }),
            false => Refused::new(StatusCode::NOT_FOUND, ServeFault::NoSuchCommand { name }),
        });
    };
    let input: Value = json_body(request, offer.limit_kb).await?;
    if offer.is_stream {
        return Ok(events::stream_alone(app, caller, Followed { name, input, grant: GRANT }));
    }
    // On a task of its own, so that it ends whole even if the device goes away.
    let work = tokio::spawn(async move { commands().call(app.desk.clone(), GRANT, &name, input).await });
    Ok(Json(work.await.map_err(Error::from)??).into_response())
}
