use super::*;

/// `§` is taken out on loading.
const PEM: &str = "-----BEGIN RSA PRI§VATE KEY-----\nMIIEow§IBAAKCAQEA7Zr2Lk9Vb4Nw8Xc3Hs6Jd1Fg5Tm0PyQq7Zr2Lk9Vb4Nw8Xc3Hs\nTm0PyQ==\n-----END RSA PRI§VATE KEY-----";

const LEAKS: [(&str, &str); 24] = [
    ("py", "client = Client('AK§IAQ7ZR2LK9VB4NW8XC')"),
    ("tests/test_a.py", "# gh§p_q7Zr2Lk9Vb4Nw8Xc3Hs6Jd1Fg5Tm0PyQab12"),
    ("js", "const ai = new OpenAI({ apiKey: 's§k-proj-q7Zr2Lk9Vb4Nw8Xc3Hs6Jd1Fg5' });"),
    ("py", "DB_PASS§WORD = 'Tr0ub4dor&3'"),
    ("py", "key = os.environ.get('API_§KEY', 'q7Zr2Lk9§Vb4Nw8Xc3Hs6')"),
    ("ts", "const jwtSec§ret: string = process.env.JWT_SEC§RET ?? 'q7Zr2Lk9§Vb4Nw8Xc3Hs6';"),
    ("go", "var signing§Key = []byte(\"q7Zr2Lk9§Vb4Nw8Xc3Hs6\")"),
    ("go", "sql.Open(\"mysql\", \"shop:Tr0ub§4dor@tcp(db:3306)/shop\")"),
    ("java", "source.setPass§word(\"Tr0ub4dor&3\");"),
    ("java", "url = \"jdbc:mysql://db/shop?user=a&pass§word=Tr0ub4dor\";"),
    ("app.env", "DATABASE_URL=postgres:/§/shop:Tr0ub4dor@db.internal/shop"),
    ("app.yml", "  pass§word: Tr0ub4dor"),
    ("app.json", "{\"client_sec§ret\": \"q7Zr2Lk9§Vb4Nw8Xc3Hs6\"}"),
    ("notes.md", "https://open.feishu.cn/open-apis/bot/v2/ho§ok/3f9a1c7e-52b4-4d08-9e6f-a1b2c93d7e40"),
    ("run.sh", "curl -H 'Authorization: Bea§rer q7Zr2Lk9Vb4Nw8Xc3Hs6Jd1F'"),
    ("deploy.pem", PEM),
    ("py", "connect('dp.p§t.q7Zr2Lk9Vb4Nw8Xc3Hs6Jd1Fg5Tm0PyQab12Ef34Gh5')"),
    ("tests/a.rb", "Client.new('lin_a§pi_q7Zr2Lk9Vb4Nw8Xc3Hs6Jd1Fg5Tm0PyQab12Ef34')"),
    ("app.ini", "data§dog = 52b4c7e9a1f03d68b2e7c4a9d1f6083e5b7a2c9d"),
    (".github/workflows/ship.yml", "    env:\n      DEPLOY_PASS§WORD: Tr0ub4dor"),
    ("py", "requests.get(url, auth=('shop', 'Tr0ub§4dor&3'))"),
    ("ts", "const serviceApi§Key =\n  'q7Zr2Lk9§Vb4Nw8Xc3Hs6';"),
    ("py", "smtp.login(\n    user,\n    'Tr0ub§4dor&3',\n)"),
    ("js", "new Resend('r§e_q7Zr2Lk9_Vb4Nw8Xc3Hs6Jd1Fg5Tm0PyQ')"),
];

#[test]
fn a_credential_is_an_error_in_any_text_file() {
    expect(Rule::SecretLeak, Some(Level::Error), &LEAKS);
}

#[test]
fn references_stand_ins_and_labels_pass() {
    let cases = [
        ("py", "password = os.environ['DB_PASSWORD']"),
        ("py", "password = hashed_pw2"),
        ("py", "smtp.login(\n    user,\n    password,\n)\nshow(\n    user,\n    'Order#12345',\n)"),
        ("py", "METHODS = ('password', 'Oauth_v2', 'ticket', 'card', 'none')"),
        ("py", "API_KEY = 'your-api-key-here'"),
        ("py", "key = 'AK§IAIOSFODNN7EXAMPLE'"),
        ("py", "PASSWORD_FIELD = 'Passw0rd_1'\nfields = ('password', 'password2')"),
        ("py", "if line.startswith('-----BEGIN PRI§VATE KEY-----'):\n    parse(line)"),
        ("tests/test_login.py", "login(pass§word='Tr0ub4dor&3')"),
        ("js", "const labels = { password: 'Enter your password', token: 'IDENTIFIER_TOKEN_2' };"),
        ("js", "const cacheKey = 'q7Zr2Lk9Vb4Nw8Xc3Hs6', css = 'sk-fading-circle-container-large';"),
        ("app.yml", "password: ${DB_PASSWORD}\ntoken: ${{ secrets.TOKEN }}\nsecret: db-secret-v2"),
        ("app.env", "URL=postgres://user:password@localhost/db"),
    ];
    expect(Rule::SecretLeak, None, &cases);
}

#[test]
fn ciphertext_and_the_passwords_of_services_that_ci_starts_pass() {
    let noise = "q7Zr2Lk9Vb4Nw8Xc3Hs6Jd1Fg5Tm0PyQ";
    let sealed = format!("spec:\n  encryptedData:\n    smtp_pass§word: Ag{noise}{noise}");
    let sops = format!("pass§word: \"ENC[AES256_GCM,data:{noise},type:str]\"");
    let named = format!("encrypted_pass§word = '{noise}'");
    let service = "jobs:\n  it:\n    services:\n      cache:\n        env:\n          CACHE_PASS§WORD: Thr0waway\n    \
                   env:\n      APP_PASS§WORD: Thr0waway";
    let started = "script:\n  - docker run -e MYSQL_ROOT_PASS§WORD=Thr0waway mysql";
    let cases = [
        ("k8s/mail.yaml", sealed.as_str()),
        ("prod.yaml", sops.as_str()),
        ("py", named.as_str()),
        (".github/workflows/it.yml", service),
        (".gitlab-ci.yml", started),
    ];
    expect(Rule::SecretLeak, None, &cases);
    let registry = "services:\n  db:\n    credentials:\n      pass§word: Tr0ub4dor";
    expect(
        Rule::SecretLeak,
        Some(Level::Error),
        &[("deploy.yml", started), (".github/workflows/it.yml", registry)],
    );
}

#[test]
fn whatever_is_found_is_masked_everywhere() {
    for (path, code) in LEAKS {
        let (path, code) = (format!("a.{path}"), code.replace('§', ""));
        let mut file = FileDiff::added(&path, &code);
        let finding = format!("{:?}", review(&file, None));
        KnownSecrets::default().mask_diff(&mut file);
        for masked in [
            finding,
            format!("{file:?}"),
            KnownSecrets::default().mask_file(&path, &code),
            mask_secrets(&code),
        ] {
            let shown = ["Lk9", "LK9", "ub4dor", "Tm0PyQ", "52b4"].iter().any(|part| masked.contains(part));
            assert!(!shown, "{masked}");
        }
        assert_eq!(review(&file, None), []);
    }
}

#[test]
fn removed_and_unchanged_lines_are_masked_but_not_reported() {
    let body = "-pass§word = 'Tr0ub4dor&3'\n+password = read()\n connect('Tr0ub4dor&3')\n".replace('§', "");
    let mut file = hunk("a.py", &body);
    assert_eq!(review(&file, None), []);
    KnownSecrets::default().mask_diff(&mut file);
    let lines: Vec<&str> = file.lines().map(|line| line.text.as_str()).collect();
    assert_eq!(lines, ["password = '[hidden]'", "password = read()", "connect('[hidden]')"]);
}
