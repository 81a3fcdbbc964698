use super::*;

#[test]
fn counts_that_differ_are_a_warning() {
    let cases = [
        ("py", r#"logger.info("Order %s cancelled, amount: %s", order.id)"#),
        ("py", r#"self._log.warning("a %s" " b %d", f(a, b), exc_info=True)"#),
        ("py", r#"logging.getLogger(__name__).error("failed", error)"#),
        ("py", r#"LOG.log(logging.INFO, "%s of %s", a)"#),
        ("py", r#"logger.error("lost %s")"#),
        ("py", r#"logger.info("用户%s已登录")"#),
        ("py", r#"logger.info(f"user {user}", user)"#),
        ("py", r#"logger.info("{} paid {}", user)"#),
        ("js", r#"console.log("%s took %dms", name)"#),
        ("ts", r#"this.logger.warn({ id }, "retry %d of %d", new Map<A, B>())"#),
        ("go", r#"log.Printf("%s: %v", name)"#),
        ("go", r#"s.log.Infof("done", name)"#),
        ("go", r#"log.Println("user %s", name)"#),
        ("java", r#"log.info("Order {} for {}", id);"#),
        ("java", r#"LOGGER.warn("Order {}", id, name);"#),
        ("java", r#"log.error("{} {} " + "{}", id, e);"#),
        ("java", r#"log.info(String.format("%s %s", id));"#),
        ("java", r#"@Slf4j class A { void f(IOException e) { log.error("{}: {}", id, e); } }"#),
        ("java", r#"FluentLogger logger; logger.atInfo().log("%d", id, name);"#),
        ("rs", r#"log::info!("{} of {:?} {name}", a);"#),
    ];
    expect(Rule::LogPlaceholderMismatch, Some(Level::Warning), &cases);
}

#[test]
fn sound_calls_pass() {
    let cases = [
        ("py", r#"logger.info("%s is 100%% %-5.2f %*d", a, sorted(b, key=lambda x, y: x), 3, d)"#),
        ("py", r#"logger.info("100% done, see a%20file")"#),
        ("py", r#"logger.info("%(a)s %(b)s", values)"#),
        ("py", r#"logger.info("%s %s", *pair)"#),
        ("py", r#"logger.info("%s %s" % (a, b))"#),
        ("py", r#"logger.info("{} paid {}", a, b)"#),
        ("py", r#"logger.info("paid", user=user)"#),
        ("py", r#"logger.info(template, a)"#),
        ("py", r#"dialog.error("Title", text)"#),
        ("py", r#"# logger.info("%s %s", a)"#),
        ("js", r#"console.error("failed %s", name, error)"#),
        ("js", r#"console.log(`${done}% of files`, ...rest)"#),
        ("go", r#"log.Printf("%[1]s %[1]q", a)"#),
        ("go", r#"log.Printf("%s %s", pair...)"#),
        ("go", r#"log.Printf("%s %c 5%%", *name, ',')"#),
        ("go", r#"slog.Info("paid", "user", user)"#),
        ("java", r#"log.error("Order {} failed", id, e);"#),
        ("java", r#"try { f(); } catch (IOException broken) { log.error("Failed", broken); }"#),
        ("java", r#"log.info("{} {}", new Object[] {a, b});"#),
        ("java", r#"log.info("{}", new HashMap<A, B>());"#),
        ("java", r#"logger.log(Level.INFO, "Order {0}", id);"#),
        ("java", r#"@Log4j2 class A { void f(IOException e) { log.error("{}: {}", id, e); } }"#),
        ("java", r#"@Slf4j class A { void f(String error) { log.error("{}: {}", id, error); } }"#),
        ("java", r#"FluentLogger logger; logger.atInfo().log("%d %s", id, name);"#),
        ("rs", r#"info!(user = %id, "{} {{}} {name}", a);"#),
        ("rs", r#"warn!("{} {{}} {name}", a);"#),
    ];
    expect(Rule::LogPlaceholderMismatch, None, &cases);
}
