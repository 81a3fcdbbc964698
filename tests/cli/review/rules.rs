//! The built-in rules as a gate: what blocks a change, and what must not.

use super::*;

#[test]
fn sound_queries_ciphertext_and_a_ci_databases_password_pass_without_a_word() {
    let hdesk = Hdesk::new();
    let sealed = format!("spec:\n  encryptedData:\n    api_token: Ag{}", "q7Zr2Lk9Vb4Nw8Xc3Hs6".repeat(8));
    let workflow = format!("services:\n  db:\n    env:\n      POSTGRES_{}: Thr0waway", "PASSWORD");
    let script = "const KINDS = Object.freeze({ van: 'van' });\n\
        export const vans = (schema) => `SELECT 1 FROM ${schema}.cars WHERE kind = '${KINDS.van}'`;\n\
        export const named = (name) => `SELECT 1 FROM cars WHERE name = '${name.replaceAll(\"'\", \"''\")}'`;\n\
        export const seating = (guests) => `SELECT 1 FROM cars WHERE seats >= ${guests.length}`;";
    let go = "package a\nfunc (m Migrator) Has() string {\n\
        return fmt.Sprintf(\"SELECT 1 FROM pg_tables WHERE tablename = '%s'\", m.Table)\n}";
    let rust = "pub struct Trip { km: u32 }\n\
        pub fn log(trip: &Trip) -> String { format!(\"INSERT INTO trips (km) VALUES ('{}')\", trip.km) }";
    let files = [
        ("k8s/api.yaml", sealed.as_str()),
        (".github/workflows/test.yml", workflow.as_str()),
        ("cars.js", script),
        ("migrate.go", go),
        ("trips.rs", rust),
    ];
    write(hdesk.home(), "a.diff", adding(&files));
    let counts = &review(&hdesk, &["diff", "a.diff"], 0)["counts"];
    assert_eq!((&counts["error"], &counts["warning"]), (&json!(0), &json!(0)));
}

#[test]
fn a_spliced_value_blocks_in_php_csharp_kotlin_ruby_mybatis_and_vue() {
    let hdesk = Hdesk::new();
    let files = [
        (
            "a.cs",
            r#"class A { void F() => db.Run($"DELETE FROM Cars WHERE Plate = '{Request.Form["plate"]}'"); }"#,
        ),
        ("a.kt", r#"fun f(plate: String) = db.run("DELETE FROM cars WHERE plate = '$plate'")"#),
        ("a.php", r#"<?php $db->exec("DELETE FROM cars WHERE plate = '" . $_POST['plate'] . "'");"#),
        ("a.rb", r##"Car.where("plate = '#{params[:plate]}'").delete_all"##),
        ("a.vue", "<script>const f = (plate) => run(`DELETE FROM cars WHERE plate = '${plate}'`)</script>"),
        ("a.xml", r#"<delete id="f">DELETE FROM cars WHERE plate = '${plate}'</delete>"#),
    ];
    write(hdesk.home(), "a.diff", adding(&files));
    let result = review(&hdesk, &["diff", "a.diff"], 1);
    assert_eq!(found(&result), files.map(|(path, _)| format!("SQL_INJECTION {path}:1")));
    assert_eq!(result["counts"]["error"], 6);
}

#[test]
fn a_model_settles_what_the_rule_cannot_trace() {
    let code = "def purge(self):\n    self.db.execute(f\"DELETE FROM cars WHERE lot = '{self.lot}'\")";
    for (verdict, exit, levels, filtered) in [
        (None, 0, vec!["warning"], 0),
        (Some("stands"), 1, vec!["error"], 0),
        (Some("refuted"), 0, vec![], 1),
    ] {
        let model = FakeModel::start(move |request| match request.wants("findings") {
            true => answer(request, &[]),
            false => Reply::json(json!({ "reason": "See where the lot is set.", "verdict": verdict })),
        });
        let hdesk = if verdict.is_some() { using(Hdesk::new(), &model) } else { Hdesk::new() };
        write(hdesk.home(), "a.diff", adding(&[("lot.py", code)]));
        let result = review(&hdesk, &["diff", "a.diff"], exit);
        let seen = result["findings"].as_array().unwrap().iter().map(|finding| text(&finding["level"]));
        assert_eq!(
            (seen.collect::<Vec<_>>(), result["filtered"].as_array().unwrap().len()),
            (levels, filtered)
        );
    }
}
