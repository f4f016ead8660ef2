//! The stored version of an object that the install writes. It is read once, for all the rules that ask about it.

use std::sync::Arc;

use super::{Answer, Query, Read, World, stored};
use crate::formats::json::tree::{self, Budget};
use crate::k8s::managed_fields::{self, Manager};
use crate::k8s::{Kind, Object};
use crate::unknown::{Cause, Unknown};

/// The most that one of these may take while it is parsed.
const MAX_TREE_BYTES: usize = 32 << 20;

/// An object as the API server has sent it. A release has thousands, and text takes a tenth of the memory of a tree.
#[derive(Clone, Debug)]
pub struct LiveObject(pub Arc<str>);

impl LiveObject {
    pub fn is_too_large(json: &[u8]) -> bool {
        tree::estimate(json) > MAX_TREE_BYTES
    }

    pub fn read(&self) -> Result<Object, Unknown> {
        Ok(Object::new(tree::read(&self.0, &Budget::of(MAX_TREE_BYTES)).map_err(unreadable)?, ""))
    }

    pub fn managers(&self) -> Result<Vec<Manager>, Unknown> {
        managed_fields::managers(&self.0).map_err(unreadable)
    }
}

/// The parser's own message may quote a value.
fn unreadable(_: serde_json::Error) -> Unknown {
    Unknown::new(Cause::TooLarge, "a live object is too large or too deeply nested to be read")
}

impl World<'_> {
    pub fn live(&self, kind: &Kind, namespace: &str, name: &str) -> Result<Option<LiveObject>, Unknown> {
        self.assert_declared(|| Read::Get(kind.clone()));
        if !stored::can_exist(kind, namespace, name) {
            return Ok(None);
        }
        match self.ask(Query::Live { kind: kind.clone(), namespace: namespace.to_owned(), name: name.to_owned() })? {
            Answer::Live(object) => Ok(object),
            _ => Err(stored::mismatch()),
        }
    }
}
