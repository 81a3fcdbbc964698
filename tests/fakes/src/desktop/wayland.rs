//! A Wayland session: GNOME's compositor, nested in the private X server, whose keys it takes.

use std::fs;

use super::Desktop;
use crate::eventually;

const SOCKET: &str = "wayland-test";

impl Desktop {
    /// It has no X window manager, so `window` and dunst's methods are not for it.
    pub fn start_wayland() -> Self {
        let mut desktop = Self::bare();
        desktop.set("MUTTER_DEBUG_DUMMY_MODE_SPECS", "1400x900");
        desktop.spawn("mutter", &["--nested", "--wayland", "--no-x11", "--wayland-display", SOCKET]);
        // With no window manager, keys go to the window under the pointer, which is the compositor's.
        eventually("the compositor", || desktop.home.path().join(SOCKET).exists().then_some(()));
        desktop.set("WAYLAND_DISPLAY", SOCKET);
        desktop.set("GDK_BACKEND", "wayland");
        desktop
    }

    /// Starts `shell.py`, and waits until its window has the focus.
    pub fn start_wayland_shell(&mut self) {
        // Another Python on the path would lack the system's GTK bindings.
        self.spawn("/usr/bin/python3", &["-c", include_str!("shell.py"), "focus"]);
        eventually("the shell's window", || self.wayland_shell_has_focus().then_some(()));
    }

    pub fn wayland_shell_has_focus(&self) -> bool {
        fs::read_to_string(self.home.path().join("focus")).is_ok_and(|state| state == "focused")
    }
}
