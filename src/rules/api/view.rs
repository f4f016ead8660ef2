//! A view is a part of an install as one family understands it. It is built once for all the rules that judge it.

use std::any::{Any, TypeId};
use std::sync::Arc;

use serde_json::Value;

use crate::install::{Document, Install, Release};
use crate::k8s::Object;
use crate::rules::{Context, Trigger};
use crate::unknown::Unknown;
use crate::world::Read;

/// What a trigger has matched.
#[derive(Clone, Copy)]
pub enum Input<'a> {
    Object(&'a Arc<Object>),
    Chart(&'a Release),
    Document(&'a Document),
    /// The install of the [`Context`].
    Whole,
}

pub trait View: Any + Send + Sync {
    fn triggers() -> Vec<Trigger>
    where
        Self: Sized;

    /// What [`Self::of`] looks up.
    fn reads() -> Vec<Read>
    where
        Self: Sized,
    {
        Vec::new()
    }

    fn of(input: Input<'_>, context: &Context<'_>) -> Result<Vec<Self>, Unknown>
    where
        Self: Sized;

    /// The rules that it asks to skip, as a list or as text with commas.
    fn skipped_rules(&self) -> &Value {
        &Value::Null
    }

    /// Whether [`Self::skipped_rules`] come from a chart's values, which reach further than an annotation does.
    fn takes_skips_from_values(&self) -> bool {
        false
    }

    /// The reason without any word that came from a Secret.
    fn masked(&self, unknown: Unknown) -> Unknown {
        unknown
    }

    /// What a user has to know when this view is denied, whichever rule denies it.
    fn note_on_denial(&self, _install: &Install) -> Option<String> {
        None
    }
}

type Build = fn(Input<'_>, &Context<'_>) -> Result<Vec<Box<dyn View>>, Unknown>;

/// A type of view as a run-time value.
pub struct ViewType {
    pub id: TypeId,
    pub triggers: Vec<Trigger>,
    pub reads: Vec<Read>,
    pub build: Build,
}

impl ViewType {
    pub fn of<V: View>() -> Self {
        let build: Build = |input, context| {
            let views = V::of(input, context)?;
            Ok(views.into_iter().map(|view| Box::new(view) as Box<dyn View>).collect())
        };
        Self { id: TypeId::of::<V>(), triggers: V::triggers(), reads: V::reads(), build }
    }
}

impl<'a> Input<'a> {
    pub fn object(self) -> Option<&'a Arc<Object>> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    /// The one view that `wrap` makes of an object.
    pub fn wrapped<V>(self, wrap: impl FnOnce(Arc<Object>) -> V) -> Result<Vec<V>, Unknown> {
        Ok(self.object().cloned().map(wrap).into_iter().collect())
    }
}
