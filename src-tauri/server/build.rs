//! A release build embeds the interface, so it must be built again when that changes, or first appears.

fn main() {
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        println!("cargo:rerun-if-changed=../../ui/dist");
    }
    println!("cargo:rerun-if-changed=build.rs");
}
