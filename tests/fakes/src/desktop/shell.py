"""Stands in for a Wayland desktop's shell: a notification daemon, a tray host, and a window to work in.

The key "c" in that window clicks the latest notification, and "s" presses its Snooze. As in GNOME Shell, the
compositor's token comes before the action, and both go to the notification's sender alone. The file named by the
argument says whether the window has the focus.
"""

import pathlib
import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gio, GLib, Gtk

NAME, PATH = "org.freedesktop.Notifications", "/org/freedesktop/Notifications"
ARGUMENTS = "".join(f'<arg type="{kind}" direction="in"/>' for kind in "s u s s s as a{sv} i".split())
INTERFACE = f"""<node><interface name="{NAME}">
    <method name="Notify">{ARGUMENTS}<arg type="u" direction="out"/></method>
</interface></node>"""
ACTIONS = {"c": "default", "s": "snooze"}

bus = Gio.bus_get_sync(Gio.BusType.SESSION)
shown = []


def on_notify(_bus, sender, _path, _interface, _method, arguments, call):
    shown.append((sender, arguments[5][::2]))
    call.return_value(GLib.Variant("(u)", (len(shown),)))


def on_key(window, event):
    action = ACTIONS.get(event.string)
    if not shown or action not in shown[-1][1]:
        return
    context = window.get_display().get_app_launch_context()
    context.set_timestamp(event.time)
    token = context.get_startup_notify_id(Gio.AppInfo.create_from_commandline("true", None, 0), [])
    for signal, value in [("ActivationToken", token), ("ActionInvoked", action)]:
        bus.emit_signal(shown[-1][0], PATH, NAME, signal, GLib.Variant("(us)", (len(shown), value)))


def on_focus(window, _property):
    pathlib.Path(sys.argv[1]).write_text("focused" if window.is_active() else "behind")


bus.register_object(PATH, Gio.DBusNodeInfo.new_for_xml(INTERFACE).interfaces[0], on_notify)
for name in [NAME, "org.kde.StatusNotifierWatcher"]:
    Gio.bus_own_name_on_connection(bus, name, Gio.BusNameOwnerFlags.NONE)
window = Gtk.Window(title="Other work")
window.connect("key-press-event", on_key)
window.connect("notify::is-active", on_focus)
window.show()
Gtk.main()
