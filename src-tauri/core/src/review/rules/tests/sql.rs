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
fn a_spliced_name_or_number_is_a_warning() {
    let cases = [
        ("py", r#"cur.execute(f"SELECT * FROM {table} WHERE id = ?", (key,))"#),
        ("go", r#"db.Query(fmt.Sprintf("SELECT a FROM t WHERE id = %d", id))"#),
        ("js", "const by = COLUMNS[req.query.sort];\ndb.query(`SELECT * FROM t ORDER BY ${by}`)"),
        ("tests/test_shop.py", r#"cur.execute(f"SELECT * FROM t WHERE id = {key}")"#),
    ];
    expect(Rule::SqlInjection, Some(Level::Warning), &cases);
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
            SourceLanguage::Javascript => "shop.js",
            SourceLanguage::Go => "shop.go",
            SourceLanguage::Java => "Shop.java",
            SourceLanguage::Rust => "shop.rs",
        };
        let level = |name: &str| {
            review(&FileDiff::added(path, &example.replace("NAME", name)), None)
                .first()
                .map(|found| found.level)
        };
        let expected = matches!(role, Role::Request | Role::Template).then_some(Level::Error);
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
        ("js", r#"db.query("SELECT * FROM t WHERE a = " + qn(a))"#),
        ("py", r#"db.execute("SELECT * FROM t LIMIT " + parseInt(a))"#),
    ];
    expect(Rule::SqlInjection, Some(Level::Error), &cases);
}
