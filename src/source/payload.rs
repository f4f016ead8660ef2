//! Reads and parses the API server's answers within a bound on memory. Any tenant can make them large.

use http_body_util::BodyExt;
use kube::client::Body;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::api::Error;
use crate::capacity::{self, Pool, Reservation, Tenant};
use crate::formats::json::tree::{self, Budget};
use crate::k8s::{Kind, Object};
use crate::world::{AnyCatalog, Entry};

/// This much of an answer is covered by the bound on concurrent requests.
const SMALL_BYTES: usize = 128 << 10;
/// An answer is first asked for within this. A list that is longer is asked for again in shorter pages.
pub const USUAL_BYTES: usize = 4 << 20;
/// etcd stores 1.5 MiB for an object, and JSON can take six bytes for each of them.
pub const MAX_BYTES: usize = 12 << 20;
/// The most that one stored object may take in the webhook, once it is parsed.
pub const MAX_OBJECT_BYTES: usize = 16 << 20;

pub struct Payload {
    pub bytes: Vec<u8>,
    _memory: Reservation,
}

/// One object of a list or a watch.
pub enum Item {
    Whole(Object),
    /// It has only its name, its namespace and its resource version.
    TooLarge(Object),
}

impl Payload {
    /// Fails with [`Error::TooLarge`] past `limit`, which is booked in `pool` once the body proves not to be small.
    pub async fn read(
        mut body: Body,
        limit: usize,
        pool: &Pool,
        tenant: &Tenant,
        deadline: Instant,
    ) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        let mut memory = None;
        while let Some(frame) = body.frame().await {
            let data = frame.map_err(|error| Error::unreachable(&error))?.into_data().unwrap_or_default();
            let size = bytes.len() + data.len();
            if size > limit {
                return Err(Error::TooLarge);
            }
            if size > SMALL_BYTES && memory.is_none() {
                memory =
                    Some(pool.reserve(&tenant.for_large_work(), limit, deadline).await.map_err(|_| Error::NoRoom)?);
                bytes.reserve_exact(limit - bytes.len());
            }
            bytes.extend_from_slice(&data);
        }
        Ok(Self { bytes, _memory: memory.unwrap_or_default() })
    }
}

/// Runs `work` on `json`. Large answers are parsed one at a time, since a tree can take fifty times its text.
pub fn parsing<T>(json: &[u8], work: impl FnOnce() -> T) -> T {
    if json.len() > SMALL_BYTES { capacity::run_alone(work) } else { work() }
}

pub fn parse(json: &[u8], max_bytes: usize) -> Result<Value, Error> {
    let text = std::str::from_utf8(json).map_err(|_| Error::Unreadable)?;
    let budget = Budget::of(max_bytes);
    tree::read(text, &budget).map_err(|_| if budget.is_overdrawn() { Error::TooLarge } else { Error::Unreadable })
}

impl Item {
    /// Adds the `apiVersion` and `kind` that lists of built-in kinds leave out.
    pub fn parse(kind: &Kind, raw: &RawValue, max_bytes: usize) -> Result<Self, Error> {
        let mut item = match parse(raw.get().as_bytes(), max_bytes) {
            Ok(Value::Object(item)) => item,
            Err(Error::TooLarge) => return identity(raw).map(Self::TooLarge),
            _ => return Err(Error::Unreadable),
        };
        item.insert("apiVersion".to_owned(), kind.api_version.to_string().into());
        item.insert("kind".to_owned(), kind.name.to_string().into());
        Ok(Self::Whole(Object::new(item.into(), "")))
    }

    pub fn whole(self) -> Result<Object, Error> {
        if let Self::Whole(object) = self { Ok(object) } else { Err(Error::TooLarge) }
    }

    pub fn entry_in(&self, catalog: &AnyCatalog) -> Option<Entry> {
        if let Self::Whole(object) = self { catalog.entry_of(object) } else { Some(Entry::TooLarge) }
    }

    pub fn object(&self) -> &Object {
        let (Self::Whole(object) | Self::TooLarge(object)) = self;
        object
    }
}

fn identity(raw: &RawValue) -> Result<Object, Error> {
    #[derive(Deserialize)]
    struct Identified {
        metadata: Metadata,
    }

    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Metadata {
        name: String,
        namespace: Option<String>,
        resource_version: Option<String>,
    }

    let Identified { metadata: Metadata { name, namespace, resource_version } } =
        serde_json::from_str(raw.get()).map_err(|_| Error::Unreadable)?;
    let metadata = json!({"name": name, "namespace": namespace, "resourceVersion": resource_version});
    Ok(Object::new(json!({"metadata": metadata}), ""))
}
