//! Lists `migrations/` in order, so that adding a migration is adding its file.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    let folder = std::path::absolute("../../migrations")?;
    println!("cargo:rerun-if-changed=../../migrations");
    let mut scripts = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    scripts.retain(|path| path.extension().is_some_and(|extension| extension == "sql"));
    scripts.sort();
    let list: String = scripts.iter().map(|path| format!("include_str!({path:?}),")).collect();
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&out).join("migrations.rs"), format!("&[{list}]"))
}
