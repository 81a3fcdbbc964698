//! Writes what the windows need to know of a table: its TypeScript types, and which window may call what.

use std::{collections::BTreeSet, fmt::Write, fs, io};

use serde_json::json;
use ts_rs::{Config, Dependency, TS, TypeVisitor};

use super::{Access, Table};

pub(super) struct Signature {
    pub input: String,
    output: String,
    uses: Vec<Dependency>,
}

/// The input's fields are written out, since only its command names that type.
pub(super) fn signature<I: TS + 'static, O: TS + 'static>(config: &Config) -> Signature {
    struct Uses<'a>(&'a Config, Vec<Dependency>);
    impl TypeVisitor for Uses<'_> {
        fn visit<T: TS + 'static + ?Sized>(&mut self) {
            self.1.extend(Dependency::from_ty::<T>(self.0));
        }
    }
    let mut uses = Uses(config, I::dependencies(config));
    uses.visit::<O>();
    O::visit_generics(&mut uses);
    Signature { input: I::inline(config), output: O::name(config), uses: uses.1 }
}

impl<C> Table<C> {
    /// Writes `{name}Commands.ts` beside the types of ts-rs, and Tauri's permissions for these commands.
    #[doc(hidden)]
    pub fn write_bindings(&self, name: &str) -> io::Result<()> {
        let config = Config::from_env();
        fs::create_dir_all(config.out_dir())?;
        fs::write(config.out_dir().join(format!("{name}Commands.ts")), self.typescript(name, &config))?;

        let name = name.to_lowercase();
        let permission = |window: &str, grant: Access| {
            let covered = self.commands.iter().filter(|(_, command)| command.access <= grant);
            let allow: Vec<_> = covered.map(|(name, _)| name).collect();
            json!({ "identifier": format!("{name}-{window}"), "commands": { "allow": allow } })
        };
        let file = json!({ "permission": [permission("capture", Access::Capture), permission("main", Access::Local)] });
        let folder = config.out_dir().join("../../../../src-tauri/permissions");
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(format!("{name}.json")), format!("{file:#}\n"))
    }

    fn typescript(&self, name: &str, config: &Config) -> String {
        let (mut imports, mut rows) = (BTreeSet::new(), String::new());
        for (name, command) in &self.commands {
            let Signature { input, output, uses } = (command.signature)(config);
            imports.extend(uses.into_iter().map(|used| {
                let path = used.output_path.with_extension("").to_string_lossy().replace('\\', "/");
                format!("import type {{ {} }} from \"./{path}\";\n", used.ts_name)
            }));
            let (about, gives) = (command.about, if command.is_stream { "update" } else { "output" });
            writeln!(rows, "  /** {about} */\n  {name}: {{ input: {input}; {gives}: {output} }};")
                .expect("a String takes any text");
        }
        let imports: String = imports.into_iter().collect();
        format!(
            "// Generated from the command table. Do not edit.\n{imports}\nexport interface {name}Commands {{\n{rows}}}\n"
        )
    }
}
