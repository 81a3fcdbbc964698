//! macOS shows no banner for the active app unless the notification centre's delegate asks for one, and an app
//! stays active with its window closed or minimised. The plugin's delegate does not ask.

use objc2::{
    ffi::class_addMethod,
    runtime::{AnyClass, AnyObject, Bool, Imp, Sel},
    sel,
};

type ShouldPresent = extern "C-unwind" fn(*mut AnyObject, Sel, *mut AnyObject, *mut AnyObject) -> Bool;

extern "C-unwind" fn always(_: *mut AnyObject, _: Sel, _: *mut AnyObject, _: *mut AnyObject) -> Bool {
    Bool::YES
}

/// Adds the missing method to the delegate's class, before its first use. False if there is no such class.
#[allow(unsafe_code)]
pub(super) fn show_banners_while_active() -> bool {
    let Some(class) = AnyClass::get(c"NotificationCenterDelegate") else { return false };
    // The method's type: BOOL, which is a signed char on Intel, from self, the selector and two objects.
    let types = if cfg!(target_arch = "x86_64") { c"c@:@@" } else { c"B@:@@" };
    let name = sel!(userNotificationCenter:shouldPresentNotification:);
    // SAFETY: `always` has the signature that `types` and the delegate protocol state. The call changes nothing
    // if the class has the method already.
    unsafe {
        let method = std::mem::transmute::<ShouldPresent, Imp>(always);
        class_addMethod(std::ptr::from_ref(class).cast_mut(), name, method, types.as_ptr());
    }
    true
}
