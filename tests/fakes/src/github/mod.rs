//! A GitHub that remembers what is posted, pages its lists, limits its callers and refuses what the real one does.
//!
//! ```ignore
//! let github = FakeGithub::start();
//! github.open(Pull::new("me/shop", 1, "Cancel orders").file("a.py", "old\n", "new\n"));
//! Hdesk::new().env("GITHUB_API_URL", &github.url).env("GITHUB_TOKEN", github::TOKEN)
//! ```

pub mod app;
mod diff;
mod people;
mod reading;
mod threads;
mod tree;
mod wire;
mod writing;

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, Mutex, MutexGuard},
    time::{SystemTime, UNIX_EPOCH},
};

use serde_json::{Value, json};

pub use self::tree::unzip;
use crate::Server;

/// The token of the user `me`. Any `token-of-LOGIN` is accepted.
pub const TOKEN: &str = "token-of-me";
/// Posts as `github-actions[bot]`. Like any `token-of-NAME[bot]`, it may neither call `/user` nor search for `@me`.
/// It cannot see teams either.
pub const ACTIONS_TOKEN: &str = "token-of-github-actions[bot]";

pub struct FakeGithub {
    /// The API's address, with the path prefix of an Enterprise Server.
    pub url: String,
    world: Arc<Mutex<World>>,
    _server: Server,
    _codeload: Server,
}

/// Everything that the server knows. Tests read it and change it through [`FakeGithub::world`].
#[derive(Default)]
pub struct World {
    pub pulls: Vec<Pull>,
    /// By `OWNER/REPO`. A repository appears with its first pull request.
    pub repos: BTreeMap<String, Repo>,
    /// Each with the `sha` that it was set on.
    pub statuses: Vec<Value>,
    /// Each with the `head_sha` that it ran on.
    pub check_runs: Vec<Value>,
    /// Tokens are refused check runs, as fine-grained ones are in a private repository.
    pub fine_grained: bool,
    /// Tokens lack "Contents: write", without which they resolve no thread.
    pub read_only_contents: bool,
    /// Such as `GET /repos/me/shop/pulls/1`.
    pub requests: Vec<String>,
    /// The most rows in a page; 100 if unset.
    pub page_size: Option<usize>,
    /// Requests left before the hourly limit, which resets in an hour.
    pub quota: Option<usize>,
    /// How many of `requests` were answered 304, which costs no quota.
    pub unchanged: usize,
    /// The new name of each renamed repository. Reads of the old one get 301, and writes 307.
    pub renamed: BTreeMap<String, String>,
    /// Organisations that no token is authorised for. Lists leave them out, and say so in a header.
    pub single_sign_on: Vec<String>,
    /// What searches see, in place of `pulls`, while their index lags.
    pub search_index: Option<Vec<Pull>>,
    faults: Vec<(String, usize, Fault)>,
    /// The files of every head that there has been.
    commits: HashMap<String, BTreeMap<String, String>>,
    serial: u64,
    /// The address of the host that serves tarballs.
    codeload: String,
}

#[derive(Debug, Clone, Default)]
pub struct Repo {
    /// Files on the branch `main` now, such as `.hermes.yml`.
    pub files: BTreeMap<String, String>,
    /// The logins that can see it; `None` if it is public.
    pub private_to: Option<Vec<String>>,
    /// The logins that can push to it, besides its owner and apps.
    pub writers: Vec<String>,
    /// Files on `main` that are not UTF-8.
    pub raw_files: BTreeMap<String, Vec<u8>>,
    /// Seconds since the Unix epoch.
    pushed_at: u64,
}

#[derive(Debug, Clone, Default)]
pub struct Pull {
    pub repo: String,
    pub number: u32,
    pub title: String,
    pub body: String,
    pub author: String,
    pub draft: bool,
    pub closed: bool,
    pub fork: bool,
    /// Each file before and after; empty where it does not exist.
    pub files: BTreeMap<String, (String, String)>,
    /// Files that come without a patch, as large ones do.
    pub patchless: Vec<String>,
    /// Files that are counted but not listed, as those past 3,000 are.
    pub unlisted: usize,
    /// Logins, and teams as `team:SLUG`.
    pub requested: Vec<String>,
    pub labels: Vec<String>,
    pub commit_messages: Vec<String>,
    pub reviews: Vec<Value>,
    pub comments: Vec<Value>,
    /// The comments that are on no line.
    pub discussion: Vec<Value>,
    /// The first comment of each resolved thread.
    pub resolved: Vec<u64>,
    pub head: String,
    /// Seconds since the Unix epoch.
    pub created_at: u64,
    pub updated_at: u64,
}

#[derive(Debug, Clone)]
pub enum Fault {
    /// This status and message, without acting.
    Refuse(u16, &'static str),
    /// A 422 with this entry in `errors`, without acting. It asks for no wait, so that tests need none.
    Throttle(Value),
    /// A 307 to this address, without acting.
    Redirect(String),
    /// Acts, then answers with this status and an HTML page.
    ActThenFail(u16),
    /// A secondary rate limit that asks for this many seconds.
    SlowDown(u64),
    /// Answers, then pushes this path and text to the pull request that was asked about.
    PushAfter(&'static str, &'static str),
}

impl Pull {
    /// By `me`, opened two hours ago.
    pub fn new(repo: &str, number: u32, title: &str) -> Self {
        let (author, created_at) = ("me".into(), now() - 7200);
        Self {
            repo: repo.into(),
            number,
            title: title.into(),
            author,
            created_at,
            updated_at: created_at,
            ..Self::default()
        }
    }

    pub fn file(mut self, path: &str, before: &str, after: &str) -> Self {
        self.files.insert(path.into(), (before.into(), after.into()));
        self
    }

    pub fn by(self, author: &str) -> Self {
        Self { author: author.into(), ..self }
    }

    pub fn requesting(mut self, login: &str) -> Self {
        self.requested.push(login.into());
        self
    }

    pub fn draft(self) -> Self {
        Self { draft: true, ..self }
    }

    pub fn from_fork(self) -> Self {
        Self { fork: true, ..self }
    }
}

impl FakeGithub {
    pub fn start() -> Self {
        let world = Arc::new(Mutex::new(World::default()));
        let server = Server::start(wire::router(world.clone()));
        let codeload = Server::start(tree::codeload(world.clone()));
        world.lock().unwrap().codeload.clone_from(&codeload.url);
        Self { url: format!("{}{}", server.url, wire::PREFIX), world, _server: server, _codeload: codeload }
    }

    /// Requests wait while this is held.
    pub fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap()
    }

    pub fn open(&self, pull: Pull) {
        let mut world = self.world();
        world.repos.entry(pull.repo.clone()).or_default();
        world.pulls.push(pull);
        let at = world.pulls.len() - 1;
        world.commit(at);
    }

    /// A copy of `OWNER/REPO#N` as it is now.
    pub fn pull(&self, name: &str) -> Pull {
        let world = self.world();
        world.pulls[world.index(name)].clone()
    }

    /// Changes a pull request without a new commit.
    pub fn edit(&self, name: &str, change: impl FnOnce(&mut Pull)) {
        let mut world = self.world();
        let at = world.index(name);
        change(&mut world.pulls[at]);
        world.pulls[at].touch();
    }

    /// A new head in which `path` has this text.
    pub fn push(&self, name: &str, path: &str, text: &str) {
        let mut world = self.world();
        let at = world.index(name);
        world.push(at, path, text);
    }

    /// Sets a file on the base branch.
    pub fn set_file(&self, repo: &str, path: &str, text: &str) {
        let mut world = self.world();
        let repo = world.repos.entry(repo.into()).or_default();
        repo.files.insert(path.into(), text.into());
        repo.pushed_at = now().max(repo.pushed_at + 1);
    }

    pub fn rename(&self, old: &str, new: &str) {
        let mut world = self.world();
        let repo = world.repos.remove(old).unwrap();
        world.repos.insert(new.into(), repo);
        world.pulls.iter_mut().filter(|pull| pull.repo == old).for_each(|pull| pull.repo = new.into());
        world.renamed.insert(old.into(), new.into());
    }

    /// How many requests so far have cost quota.
    pub fn charged(&self) -> usize {
        let world = self.world();
        world.requests.len() - world.unchanged
    }

    /// Answers the first line comment that contains `about`. `association` is such as `MEMBER` or `NONE`.
    pub fn reply(&self, name: &str, about: &str, login: &str, association: &str, body: &str) {
        let id = self.world().next_id();
        self.edit(name, |pull| {
            let root = pull.comments.iter().find(|comment| comment["body"].as_str().unwrap().contains(about));
            let root = root.unwrap_or_else(|| panic!("no comment about {about}"));
            let reply = json!({
                "id": id, "in_reply_to_id": root["id"], "path": root["path"], "body": body,
                "user": { "login": login }, "author_association": association, "created_at": timestamp(now()),
            });
            pull.comments.push(reply);
        });
    }

    /// The next `times` requests whose `METHOD path?query` holds every word of `pattern` meet `fault`.
    pub fn fail(&self, pattern: &str, times: usize, fault: Fault) {
        self.world().faults.push((pattern.into(), times, fault));
    }

    /// How many requests so far hold every word of `pattern`.
    pub fn count(&self, pattern: &str) -> usize {
        self.world().requests.iter().filter(|request| matches(request, pattern)).count()
    }
}

impl World {
    fn index(&self, name: &str) -> usize {
        let found = self.pulls.iter().position(|pull| format!("{}#{}", pull.repo, pull.number) == name);
        found.unwrap_or_else(|| panic!("no pull request {name}"))
    }

    fn next_id(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    fn push(&mut self, at: usize, path: &str, text: &str) {
        self.pulls[at].files.entry(path.into()).or_default().1 = text.into();
        self.pulls[at].touch();
        self.commit(at);
    }

    fn commit(&mut self, at: usize) {
        let head = format!("{:08x}", self.next_id().wrapping_mul(0x9e37_79b9) as u32).repeat(5);
        let pull = &mut self.pulls[at];
        let side = |pick: fn(&(String, String)) -> &String| {
            pull.files.iter().map(|(path, sides)| (path.clone(), pick(sides).clone())).collect()
        };
        let before: BTreeMap<String, String> = side(|sides| &sides.0);
        self.commits.insert(people::merge_base(&before), before.clone());
        self.commits.insert(format!("fork-point-{head}"), before);
        self.commits.insert(head.clone(), side(|sides| &sides.1));
        pull.head = head;
    }
}

impl Pull {
    fn touch(&mut self) {
        self.updated_at = now().max(self.updated_at + 1);
    }
}

fn matches(request: &str, pattern: &str) -> bool {
    pattern.split(' ').all(|word| request.contains(word))
}

fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs()
}

fn timestamp(seconds: u64) -> String {
    let (mut year, mut day) = (1970, seconds / 86_400);
    let leap = |year: u64| u64::from(year.is_multiple_of(4));
    while day >= 365 + leap(year) {
        (day, year) = (day - 365 - leap(year), year + 1);
    }
    let (lengths, mut month) = ([31, 28 + leap(year), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31], 0);
    while day >= lengths[month] {
        (day, month) = (day - lengths[month], month + 1);
    }
    let (hour, minute, second) = (seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
    format!("{year}-{:02}-{:02}T{hour:02}:{minute:02}:{second:02}Z", month + 1, day + 1)
}
