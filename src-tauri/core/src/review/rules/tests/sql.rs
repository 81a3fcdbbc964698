use super::*;
use crate::review::rules::frameworks::{ENTRIES, Entry, Role, SourceLanguage};

#[test]
fn a_spliced_value_is_an_error() {
    let cases = [
        ("py", r#"cur.execute(f"SELECT * FROM users WHERE id = {user_id}")"#),
        ("py", r#"cur.execute("select id from users where name = '%s'" % name)"#),
        ("py", r#"q = ("UPDATE t SET a = 1 " "WHERE b = '{b}'").format(b=b)"#),
        ("py", "FIND = 'DELETE FROM t WHERE id = %s'\ncur.execute(FIND % key)"),
        ("py", r#"query += " AND name LIKE '%" + term + "%'""#),
        ("py", r#"cur.execute(f"INSERT INTO t (a, b) VALUES (now(), {b})")"#),
        ("js", "db.query(`SELECT *\n FROM t WHERE id IN (${ids.join(',')})`)"),
        ("ts", r#"await db.query("SELECT * FROM t ORDER BY " + req.query.sort)"#),
        ("py", r#"cur.execute("DELETE FROM quotes WHERE id = %(id)s" % {"id": key})"#),
        ("py", r#"cur.execute(f"DELETE FROM quotes WHERE id = {quote_id}")"#),
        ("js", "knex('t').whereRaw(`name = '${name}'`)"),
        ("go", r#"db.Query(fmt.Sprintf("SELECT a FROM %s WHERE b = '%s'", table, b))"#),
        ("go", "db.Exec(`DELETE FROM t WHERE id = ` + r.FormValue(\"id\"))"),
        ("java", r#"stmt.executeQuery("SELECT * FROM t WHERE id = " + user.getId());"#),
        ("java", r#"sb.append(" AND city = '").append(city).append("'");"#),
        ("java", r#"String s = String.format("DELETE FROM t WHERE a = '%s'", a);"#),
        ("java", r#"em.createQuery("from Order o where o.note like '" + note + "%'");"#),
        (
            "js",
            "const quoted = ids.map((id) => `'${id}'`);\ndb.query(`SELECT * FROM t WHERE id IN (${quoted})`)",
        ),
        ("rs", r#"conn.execute(&format!("DELETE FROM t WHERE a = '{name}'"), [])?;"#),
    ];
    expect(Rule::SqlInjection, Some(Level::Error), &cases);
}

#[test]
fn a_callers_or_a_requests_value_is_followed_into_the_query() {
    let cases = [
        (
            "py",
            "def f(form):\n    who = form['who'].strip()\n    db.execute(f\"SELECT 1 FROM t WHERE a = '{who}'\")",
        ),
        (
            "py",
            "def g():\n    who = 'me'\ndef f(who):\n    db.execute(\"SELECT 1 FROM t WHERE a = '\" + who + \"'\")",
        ),
        (
            "py",
            "def _f(who):\n    db.execute(f\"SELECT 1 FROM t WHERE a = '{who}'\")\ndef g(a):\n    _f('me')\n    _f(a)",
        ),
        ("rs", "pub fn f(n: &str) { db.execute(&format!(\"DELETE FROM t WHERE a = '{n}'\"), []); }"),
        ("py", "def f(who):\n    db.execute(f'SELECT 1 FROM t WHERE a = lower({who})')"),
        ("py", "def f():\n    table = request.args['t']\n    db.execute(f'SELECT 1 FROM {table}')"),
        ("js", "function f(tags) { for (const tag of tags) db.run(`DELETE FROM t WHERE a = '${tag}'`) }"),
        ("js", "function f(tags) { tags.forEach((tag) => db.run(`DELETE FROM t WHERE a = '${tag}'`)) }"),
        (
            "php",
            "<?php\n$city = $_POST['city'];\nmysqli_query($link, \"SELECT * FROM inns WHERE city = '$city'\");",
        ),
        (
            "php",
            "<?php function f($city) { return $this->db->query('SELECT * FROM inns WHERE city = ' . $city); }",
        ),
        (
            "php",
            "<?php function f($inn) { $sql = <<<SQL\n  DELETE FROM inns WHERE city = '{$inn->city}'\n  SQL;\n}",
        ),
        (
            "cs",
            "class A { void F(string city) { db.Query($@\"SELECT * FROM Inns\n WHERE City = '{city}'\"); } }",
        ),
        (
            "cs",
            "class A { void F(string c) { db.Query(string.Format(\"DELETE FROM Inns WHERE City = '{0}'\", c)); } }",
        ),
        ("kt", "fun f(city: String) = db.rawQuery(\"SELECT * FROM inns WHERE city = '$city'\")"),
        (
            "kt",
            "fun f(inn: Inn) {\n  db.exec(\"\"\"DELETE FROM inns WHERE city = '${inn.city}'\"\"\".trimIndent())\n}",
        ),
        ("rb", "def index\n  Inn.where(\"stars = #{params[:stars]}\")\nend"),
        ("rb", "def f(city)\n  db.execute(<<~SQL)\n    DELETE FROM inns WHERE city = '#{city}'\n  SQL\nend"),
        (
            "xml",
            "<mapper><delete id=\"f\">DELETE FROM inns <where>stars &lt; ${stars}</where></delete></mapper>",
        ),
        (
            "vue",
            "<p>It's {{ a }}</p>\n<script>\nconst f = (a) => db.run(`DELETE FROM t WHERE a = '${a}'`)\n</script>",
        ),
    ];
    expect(Rule::SqlInjection, Some(Level::Error), &cases);
}

#[test]
fn what_cannot_be_traced_is_a_doubt() {
    let cases = [
        (
            "py",
            "class A:\n    def f(self):\n        db.execute(f\"SELECT 1 FROM t WHERE a = '{self.owner}'\")",
        ),
        ("py", "def f(a):\n    b = tidy(a)\n    db.execute(f\"SELECT 1 FROM t WHERE a = '{b}'\")"),
        ("py", "def f(a):\n    assert PLAIN.match(a)\n    db.execute(f\"SELECT 1 FROM t WHERE a = '{a}'\")"),
        ("py", "def f(sort):\n    db.execute(f'SELECT 1 FROM t ORDER BY {sort}')"),
        ("xml", "<select id=\"f\">SELECT * FROM inns ORDER BY ${sort}</select>"),
    ];
    expect(Rule::SqlInjection, Some(Level::Warning), &cases);
    let found = review(&FileDiff::added("a.py", cases[0].1), None);
    assert_eq!(found[0].confirmed, Some(Level::Error));

    let mut file = hunk("a.py", "     a = 1\n+    db.execute(f\"SELECT 1 FROM t WHERE a = '{who}'\")\n");
    assert_eq!(review(&file, None)[0].level, Level::Warning);
    file.hunks[0].heading = "def find(db, who):".into();
    assert_eq!(review(&file, None)[0].level, Level::Error);
}

#[test]
fn enums_numbers_escaped_values_and_the_schemas_names_pass() {
    let cases = [
        (
            "kt",
            "fun f(keys: List<String>) {\n db.execSQL(\"DELETE FROM t WHERE a IN (${keys.joinToString(\",\") { \"?\" }})\", keys)\n}",
        ),
        (
            "cs",
            "class C { public void F(string city) {\n db.Database.SqlQuery<int>($\"SELECT a FROM t WHERE b = {city}\"); } }",
        ),
        (
            "cs",
            "class C { public void F(string city) {\n FormattableString q = $\"SELECT a FROM t WHERE b = {city}\"; } }",
        ),
        (
            "php",
            "<?php\n$key = filter_var($_GET['k'], FILTER_VALIDATE_INT);\n$db->query(\"SELECT * FROM t WHERE a = $key\");",
        ),
        (
            "php",
            "<?php\n$all = implode(',', array_map('intval', $_GET['k']));\n$db->query(\"SELECT * FROM t WHERE a IN ($all)\");",
        ),
        (
            "src/M.xml",
            "<mapper>\n<select id=\"f\">SELECT * FROM t WHERE a = ${@shop.State@OPEN.code}</select></mapper>",
        ),
        ("py", "def f(table, schema):\n    db.execute(f'SELECT * FROM {schema}.{table} WHERE id = ?', (1,))"),
        (
            "py",
            "def f(n: int, day: date):\n    db.execute(f\"SELECT * FROM t WHERE a = {n} AND b = '{day}'\")",
        ),
        (
            "py",
            "class Hue(Enum): pass\ndef f(a: Hue):\n    db.execute(f\"SELECT 1 FROM t WHERE a = '{a.value}'\")",
        ),
        (
            "py",
            "def f(a):\n    a = a.replace(\"'\", \"''\")\n    db.execute(f\"SELECT 1 FROM t WHERE a = '{a}'\")",
        ),
        ("py", "def _f(a):\n    db.execute(f\"SELECT 1 FROM t WHERE a = '{a}'\")\n_f('open')\n_f(a='shut')"),
        ("py", "def f(name):\n    db.execute(f\"SELECT 1 FROM pg_class WHERE relname = '{name}'\")"),
        ("tests/test_shop.py", "def f(key):\n    cur.execute(f'SELECT * FROM t WHERE id = {key}')"),
        ("js", "const by = COLUMNS[req.query.sort];\ndb.query(`SELECT * FROM t ORDER BY ${by}`)"),
        (
            "js",
            "const hues = Object.freeze({ red: 'red' });\nconst f = () => `SELECT 1 FROM t WHERE a = '${hues.red}'`",
        ),
        ("ts", "const f = (rows: string[]) => `SELECT 1 FROM t WHERE a = ${rows.length}`"),
        ("ts", "const f = (a: string) => `SELECT 1 FROM t WHERE a = '${a.replace(/'/g, \"''\")}'`"),
        ("ts", "const f = (a: 'on' | 'off') => `SELECT 1 FROM t WHERE a = '${a}'`"),
        ("go", r#"db.Query(fmt.Sprintf("SELECT a FROM t WHERE id = %d", id))"#),
        (
            "go",
            "func (s Store) F() string { return fmt.Sprintf(\"SELECT 1 FROM log WHERE a = '%s'\", s.TableName) }",
        ),
        (
            "rs",
            "struct Run { tries: u8 }\npub fn f(run: &Run) { format!(\"DELETE FROM t WHERE a = '{}'\", run.tries); }",
        ),
        ("java", "class A { void f(long id) { db.execute(\"DELETE FROM t WHERE id = \" + id); } }"),
        (
            "php",
            "<?php $db->query('SELECT * FROM t WHERE a = ' . (int) $_GET['a'] . ' AND b = ' . $db->quote($_GET['b']));",
        ),
        ("rb", "def f(inn)\n  db.execute(\"DELETE FROM beds WHERE inn_id = #{inn.id}\")\nend"),
        ("kt", "fun f(stars: Int) = db.rawQuery(\"SELECT * FROM $TABLE WHERE stars = $stars\")"),
        ("rb", "def index\n  Inn.where(\"#{Inn.table_name}.city = ?\", params[:city])\nend"),
        ("xml", "<select id=\"f\">SELECT * FROM ${table} WHERE a = #{a} <!-- AND b = '${b}' --></select>"),
        ("xml", "<changeSet id=\"1\"><sql>DELETE FROM t WHERE a = '${owner}'</sql></changeSet>"),
    ];
    expect(Rule::SqlInjection, None, &cases);
}

#[test]
fn a_repeated_pattern_is_said_once() {
    let query =
        |n: u32, name: &str| format!("    db.execute(f\"DELETE FROM t{n} WHERE a = '{{{name}}}'\")\n");
    let code =
        ["def f(a, b):\n".to_owned(), query(1, "a"), query(2, "b"), query(3, "a"), query(4, "a")].concat();
    let found = review(&FileDiff::added("a.py", &code), None);
    assert_eq!(found.iter().map(|finding| finding.line).collect::<Vec<_>>(), [2, 3]);
    assert!(found[0].problem.ends_with("4, 5.") && !found[1].problem.contains("recurs"), "{found:?}");
}

#[test]
fn parameters_constants_and_prose_pass() {
    let cases = [
        ("py", r#"cur.execute("SELECT * FROM t WHERE id = %s", (key,))"#),
        ("py", r#"cur.execute(f"SELECT * FROM {TABLE} WHERE kind = '{Kind.OPEN}'")"#),
        (
            "py",
            "slots = ','.join('?' * len(ids))\ncur.execute(f'SELECT * FROM t WHERE id IN ({slots})', ids)",
        ),
        ("py", "name = 'users'\ncur.execute('SELECT * FROM ' + name)"),
        ("py", r#"label = f"Select a file from {folder}""#),
        ("py", r#"logger.debug(f"SELECT * FROM t WHERE id = {key}")"#),
        ("py", r#"cur.execute(sql.SQL("SELECT * FROM {}").format(sql.Identifier(t)))"#),
        ("py", r#"cur.execute("SELECT * FROM t WHERE id = ?".replace("?", "%s"), (key,))"#),
        (
            "js",
            "const list = ids.map((_, n) => `$${n + 1}`);\ndb.query(`SELECT * FROM t WHERE id IN (${list})`)",
        ),
        ("js", "const quoted = `'${escape(id)}'`;\ndb.query(`SELECT * FROM t WHERE id = ${quoted}`)"),
        ("js", "await sql`SELECT * FROM t WHERE id = ${id}`"),
        ("ts", "await prisma.$queryRaw<User[]>`SELECT * FROM t WHERE id = ${id}`"),
        ("js", "query += ` AND a = $${values.length}`"),
        ("js", r#"db.query("SELECT * FROM t WHERE a = " + db.escape(a))"#),
        ("go", r#"query += fmt.Sprintf(" AND a = $%d", len(args))"#),
        ("java", r#"String sql = "SELECT * FROM t " + "WHERE id = ? LIMIT " + 10;"#),
        ("java", r#"// run("SELECT * FROM t WHERE id = " + id);"#),
        ("rs", r#"format!("SELECT {COLUMNS} FROM t WHERE id = ?1")"#),
    ];
    expect(Rule::SqlInjection, None, &cases);
}

#[test]
fn each_framework_name_decides_its_example() {
    let mut wrong = Vec::new();
    for Entry { language, framework, role, names, example } in ENTRIES.iter() {
        let path = match language {
            SourceLanguage::Python => "shop.py",
            SourceLanguage::Javascript => "shop.ts",
            SourceLanguage::Go => "shop.go",
            SourceLanguage::Java => "Shop.java",
            SourceLanguage::Rust => "shop.rs",
            SourceLanguage::Php => "shop.php",
            SourceLanguage::Csharp => "Shop.cs",
            SourceLanguage::Ruby => "shop.rb",
        };
        let level = |name: &str| {
            let name = &name.replace('.', if *language == SourceLanguage::Php { "->" } else { "." });
            review(&FileDiff::added(path, &example.replace("NAME", name)), None)
                .first()
                .map(|found| found.level)
        };
        let expected = (!matches!(role, Role::Binds | Role::Safe | Role::Number | Role::SqlPart))
            .then_some(Level::Error);
        for name in names.split_whitespace().chain(["unknown"]) {
            if (level(name) == expected) == (name == "unknown") {
                wrong.push(format!("{framework}: {name} gave {:?}", level(name)));
            }
        }
    }
    assert!(wrong.is_empty() && !ENTRIES.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_framework_name_counts_only_in_its_language() {
    let cases = [
        ("go", r#"db.Query("SELECT * FROM t WHERE a = " + rhs)"#),
        ("js", r#"db.query("SELECT * FROM t WHERE a = " + lhs)"#),
    ];
    expect(Rule::SqlInjection, Some(Level::Error), &cases);
}
