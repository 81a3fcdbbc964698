//! What differs between desktops.

/// Settings that must be in the environment before any thread starts. The user's own values are left alone.
#[allow(unsafe_code)]
pub fn prepare_process() {
    let set = |name: &str, value: &str| {
        // SAFETY: this runs at the start of `main`, while the process has one thread.
        unsafe { std::env::set_var(name, value) }
    };
    // WebKitGTK's DMABUF renderer leaves the window blank with NVIDIA's driver, and with no graphics
    // device it only adds start-up time and memory.
    let exists = |path: &str| std::path::Path::new(path).exists();
    let variable = "WEBKIT_DISABLE_DMABUF_RENDERER";
    if cfg!(target_os = "linux")
        && std::env::var_os(variable).is_none()
        && (exists("/proc/driver/nvidia") || !exists("/dev/dri"))
    {
        set(variable, "1");
    }
}

/// Keeps macOS from napping the app, which would hold reminders back.
pub fn stay_punctual() {
    #[cfg(target_os = "macos")]
    {
        use objc2_foundation::{NSActivityOptions, NSProcessInfo, NSString};
        let options = NSActivityOptions::UserInitiatedAllowingIdleSystemSleep;
        let reason = NSString::from_str("Delivering reminders on time");
        std::mem::forget(NSProcessInfo::processInfo().beginActivityWithOptions_reason(options, &reason));
    }
}

/// Wayland gives no program a global shortcut.
pub fn is_wayland() -> bool {
    cfg!(target_os = "linux")
        && std::env::var_os("WAYLAND_DISPLAY").is_some_and(|display| !display.is_empty())
}

#[cfg(not(target_os = "linux"))]
pub fn has_tray_host() -> bool {
    true
}

/// Whether a panel shows tray icons, by either of the two protocols.
#[cfg(target_os = "linux")]
pub fn has_tray_host() -> bool {
    use x11rb::protocol::xproto::ConnectionExt;

    let status_notifier = || {
        let bus = zbus::blocking::Connection::session().ok()?;
        let daemon = zbus::blocking::fdo::DBusProxy::new(&bus).ok()?;
        daemon.name_has_owner("org.kde.StatusNotifierWatcher".try_into().ok()?).ok()
    };
    let xembed = || {
        let (display, screen) = x11rb::connect(None).ok()?;
        let selection = display
            .intern_atom(false, format!("_NET_SYSTEM_TRAY_S{screen}").as_bytes())
            .ok()?
            .reply()
            .ok()?;
        Some(display.get_selection_owner(selection.atom).ok()?.reply().ok()?.owner != x11rb::NONE)
    };
    status_notifier() == Some(true) || (!is_wayland() && xembed() == Some(true))
}
