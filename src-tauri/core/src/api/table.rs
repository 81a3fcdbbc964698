//! A table of commands: each has a name, an access level, and typed input and output that travel as JSON.

use std::{collections::BTreeMap, marker::PhantomData};

use futures::{FutureExt, future::BoxFuture};
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use ts_rs::TS;

use super::bindings::{Signature, signature};
use crate::{ErrorKind, Result, error::Fault};

/// What a command needs, and what a caller is granted. A grant covers its own level and all before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Access {
    /// Reading and saving the one sentence of the capture window.
    Capture,
    Read,
    Write,
    /// Writes to GitHub, or may lead to that.
    Publish,
    /// Paths on this computer, keys, endpoints, restoring, and approving a gateway's command.
    Local,
}

/// The input of a command that takes none.
#[derive(Deserialize, TS, JsonSchema)]
#[non_exhaustive]
pub struct Nothing {}

/// What a caller must know of a command.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Description {
    pub name: &'static str,
    pub access: Access,
    pub about: &'static str,
    pub is_stream: bool,
    /// The JSON Schema of its input.
    pub input: Value,
}

/// The JSON Schema of an input, with its parts written in place, since some clients follow no reference.
fn schema<I: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<I>();
    schema.remove("title");
    schema.to_value()
}

/// Takes one update of a stream, and says whether more are wanted.
type Listener = Box<dyn FnMut(Value) -> bool + Send>;
type Handler<C> = Box<
    dyn Fn(C, Access, Value, Listener) -> Result<BoxFuture<'static, Result<Value>>, serde_json::Error>
        + Send
        + Sync,
>;

pub(super) struct Command<C> {
    pub access: Access,
    pub about: &'static str,
    pub is_stream: bool,
    pub signature: fn(&ts_rs::Config) -> Signature,
    schema: fn() -> Value,
    handler: Handler<C>,
}

/// Commands that act on a `C`.
pub struct Table<C> {
    pub(super) commands: BTreeMap<&'static str, Command<C>>,
}

impl<C> Default for Table<C> {
    fn default() -> Self {
        Self { commands: BTreeMap::new() }
    }
}

/// Where a streaming command sends its updates.
pub(super) struct Updates<T>(Listener, PhantomData<fn(T)>);

impl<T: Serialize> Updates<T> {
    /// Whether the caller wants more.
    pub(super) fn send(&mut self, update: T) -> Result<bool> {
        Ok((self.0)(serde_json::to_value(update)?))
    }
}

impl<C: 'static> Table<C> {
    /// Adds a command that answers once.
    pub fn add<I, O, F>(
        &mut self,
        name: &'static str,
        access: Access,
        about: &'static str,
        run: impl Fn(C, I) -> F + Send + Sync + 'static,
    ) where
        I: DeserializeOwned + TS + JsonSchema + 'static,
        O: Serialize + TS + 'static,
        F: Future<Output = Result<O>> + Send + 'static,
    {
        self.add_with_grant(name, access, about, move |context, input: I, _| run(context, input));
    }

    /// Adds a command whose reach depends on stored data, so that it must look at the caller's grant itself.
    pub(super) fn add_with_grant<I, O, F>(
        &mut self,
        name: &'static str,
        access: Access,
        about: &'static str,
        run: impl Fn(C, I, Access) -> F + Send + Sync + 'static,
    ) where
        I: DeserializeOwned + TS + JsonSchema + 'static,
        O: Serialize + TS + 'static,
        F: Future<Output = Result<O>> + Send + 'static,
    {
        let handler: Handler<C> = Box::new(move |context, grant, input, _| {
            let output = run(context, serde_json::from_value(input)?, grant);
            Ok(async { Ok(serde_json::to_value(output.await?)?) }.boxed())
        });
        self.insert(
            name,
            Command {
                access,
                about,
                is_stream: false,
                signature: signature::<I, O>,
                schema: schema::<I>,
                handler,
            },
        );
    }

    /// Adds a command that sends updates until it ends.
    pub(super) fn add_stream<I, T, F>(
        &mut self,
        name: &'static str,
        access: Access,
        about: &'static str,
        run: impl Fn(C, I, Updates<T>) -> F + Send + Sync + 'static,
    ) where
        I: DeserializeOwned + TS + JsonSchema + 'static,
        T: Serialize + TS + 'static,
        F: Future<Output = Result<()>> + Send + 'static,
    {
        let handler: Handler<C> = Box::new(move |context, _, input, listener| {
            let end = run(context, serde_json::from_value(input)?, Updates(listener, PhantomData));
            Ok(async { end.await.map(|()| Value::Null) }.boxed())
        });
        self.insert(
            name,
            Command {
                access,
                about,
                is_stream: true,
                signature: signature::<I, T>,
                schema: schema::<I>,
                handler,
            },
        );
    }

    fn insert(&mut self, name: &'static str, command: Command<C>) {
        assert!(self.commands.insert(name, command).is_none(), "two commands are named {name}");
    }

    /// Each command's name and the access that it needs, in the order of the names.
    pub fn list(&self) -> impl Iterator<Item = (&'static str, Access)> {
        self.commands.iter().map(|(name, command)| (*name, command.access))
    }

    /// Each command in full, in the order of the names.
    pub fn describe(&self) -> impl Iterator<Item = Description> {
        self.commands.iter().map(|(name, command)| {
            let Command { access, about, is_stream, .. } = *command;
            Description { name, access, about, is_stream, input: (command.schema)() }
        })
    }

    /// Runs the command `name` if `grant` covers it.
    pub async fn call(&self, context: C, grant: Access, name: &str, input: Value) -> Result<Value> {
        self.start(context, grant, name, input, None)?.await
    }

    /// Like [`Table::call`], for a stream. It ends early once `listener` answers `false`.
    pub async fn follow(
        &self,
        context: C,
        grant: Access,
        name: &str,
        input: Value,
        listener: impl FnMut(Value) -> bool + Send + 'static,
    ) -> Result<()> {
        self.start(context, grant, name, input, Some(Box::new(listener)))?.await.map(drop)
    }

    fn start(
        &self,
        context: C,
        grant: Access,
        name: &str,
        input: Value,
        listener: Option<Listener>,
    ) -> Result<BoxFuture<'static, Result<Value>>> {
        let found = self.commands.get(name).filter(|command| command.is_stream == listener.is_some());
        let name = name.to_owned();
        let Some(command) = found else { return Err(ApiFault::Unknown { name }.into()) };
        if grant < command.access {
            return Err(ApiFault::Forbidden { name }.into());
        }
        (command.handler)(context, grant, input, listener.unwrap_or_else(|| Box::new(|_| false)))
            .map_err(|cause| ApiFault::BadInput { name, cause: cause.to_string() }.into())
    }
}

#[derive(Debug, Serialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
pub(super) enum ApiFault {
    Unknown { name: String },
    Forbidden { name: String },
    BadInput { name: String, cause: String },
}

impl Fault for ApiFault {
    const AREA: &'static str = "api";

    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }
}
