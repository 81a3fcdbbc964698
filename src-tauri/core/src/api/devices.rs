//! Commands for pairing devices, and those by which a device has its few settings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    Access::{self, Local, Publish, Read},
    Nothing, Table,
    app::SetSetting,
};
use crate::{
    Desk, Result,
    devices::{DeviceId, NewDevice, ServeFault},
    research::TaskId,
};

#[derive(Deserialize, TS, JsonSchema)]
struct Name {
    name: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OneDevice {
    id: DeviceId,
}

#[derive(Serialize, TS)]
#[ts(export, export_to = "devices/")]
struct Pairing {
    device: NewDevice,
    qr: Vec<Vec<bool>>,
}

pub(super) fn add_to(table: &mut Table<Desk>) {
    table.add("device_list", Local, "The paired devices", async |desk, _: Nothing| {
        desk.devices().list().await
    });
    table.add("device_add", Local, "Adds a device, and gives its pairing link", async |desk, it: Name| {
        let device = desk.devices().add(&it.name, false).await?;
        Ok(Pairing { qr: device.qr()?, device })
    });
    table.add("device_remove", Local, "Locks a device out", async |desk, it: OneDevice| {
        desk.devices().remove(it.id).await
    });
    table.add("device_view", Read, "The settings that a device may see", async |desk, _: Nothing| {
        desk.devices().view().await
    });
    // The sweep may post.
    table.add(
        "device_set",
        Publish,
        "Sets one of the settings that a device may change",
        async |desk, it: SetSetting| desk.devices().set(it.key, it.value).await,
    );
}

/// A task that may read private hosts would read those that new words name, so only `Local` may give it any.
pub(super) async fn may_steer(desk: &Desk, grant: Access, id: TaskId) -> Result<()> {
    if grant < Local && desk.research().task(id).await?.options.allow_private_hosts {
        return Err(ServeFault::PrivateHosts.into());
    }
    Ok(())
}
