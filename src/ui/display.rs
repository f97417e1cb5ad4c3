//! What a window needs on Linux. Without it winit panics, or fails without naming what is missing.

use x11_dl::xcursor::Xcursor;
use x11_dl::xinput2::XInput2;
use x11_dl::xlib_xcb::Xlib_xcb;
use xkbcommon_dl::x11::xkbcommon_x11_option;

/// Says what is missing, if there is no display or an X11 one lacks its libraries.
pub fn require() -> Result<(), String> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET") {
        return Ok(());
    }
    if !is_set("DISPLAY") {
        return Err("neither DISPLAY nor WAYLAND_DISPLAY is set".into());
    }
    let packages = [
        ("libx11-xcb1", Xlib_xcb::open().is_ok()),
        ("libxcursor1", Xcursor::open().is_ok()),
        ("libxi6", XInput2::open().is_ok()),
        ("libxkbcommon-x11-0", xkbcommon_x11_option().is_some()),
    ];
    let missing: Vec<_> = packages.iter().filter(|(_, loads)| !loads).map(|&(package, _)| package).collect();
    match missing.is_empty() {
        true => Ok(()),
        false => Err(format!("X11 libraries are missing; on Debian, install {}", missing.join(" "))),
    }
}
