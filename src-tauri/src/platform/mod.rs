//! What differs between desktops.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod other;

#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(not(target_os = "linux"))]
pub use other::*;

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

/// Wayland gives no program a global shortcut, and no window the focus without a token.
pub fn is_wayland() -> bool {
    cfg!(target_os = "linux")
        && std::env::var_os("WAYLAND_DISPLAY").is_some_and(|display| !display.is_empty())
}
