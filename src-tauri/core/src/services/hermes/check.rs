//! Tries the gateway's key and features, and warns of tools that do not belong beside untrusted pages.

use super::Hermes;
use crate::{
    Result,
    services::{Check, Service},
};

const RISKY_TOOLSETS: [&str; 5] = ["terminal", "file", "code_execution", "cronjob", "delegation"];

impl Hermes {
    pub(crate) async fn check(&self) -> Result<Vec<Check>> {
        let Some(gateway) = self.gateway().await? else { return Ok(Vec::new()) };
        let language = self.context.settings().await?.general.language();
        let attempt = async {
            // `/health` answers without a key, so it proves nothing about ours.
            let capabilities =
                gateway.get("v1/capabilities").await?.map_err(|refusal| gateway.fault(&refusal))?;
            if capabilities["features"]["run_submission"] != true {
                return Err(gateway.not_a_gateway().into());
            }
            let mut notes = Vec::new();
            // A gateway that lacks these two routes still runs, so a refusal only leaves out a note.
            if let Some(version) = gateway.get("health").await?.unwrap_or_default()["version"].as_str() {
                notes.push(language.text("check.hermes_version", &[("version", version)]));
            }
            if let Some(toolsets) = gateway.get("v1/toolsets").await?.unwrap_or_default()["data"].as_array() {
                let enabled = || toolsets.iter().filter(|toolset| toolset["enabled"] == true);
                if !enabled().any(|toolset| toolset["name"] == "web" && toolset["configured"] != false) {
                    notes.push(language.text("check.hermes_no_web", &[]));
                }
                let names = enabled().filter_map(|toolset| toolset["name"].as_str());
                let risky: Vec<&str> = names.filter(|name| RISKY_TOOLSETS.contains(name)).collect();
                if !risky.is_empty() {
                    notes.push(language.text("check.hermes_risky", &[("toolsets", &risky.join(", "))]));
                }
            }
            Ok(notes)
        };
        let (host, route) = (gateway.endpoint.host(), gateway.endpoint.route.clone());
        Ok(vec![Check::run(Service::Hermes, host, route, attempt).await])
    }
}
