//! Answers queries from objects in memory.

use std::sync::Arc;

use serde::Deserialize;

use crate::formats::json::Json;
use crate::install::ObjectSet;
use crate::k8s::schema::{Crd, Schemas};
use crate::k8s::{Kind, Object, kind};
use crate::world::{Answer, LiveObject, Query, Reply};

/// A query that is not about stored objects is unknown.
pub fn answer(query: &Query, objects: &ObjectSet) -> Reply {
    let list = |kind: &Kind, namespace: &str, selector: &str| -> Vec<Arc<Object>> {
        let all = objects.of_kind(kind, namespace).map(|member| member.read());
        all.filter(|object| is_selected(object, selector)).collect()
    };
    Ok(match query {
        Query::Get { kind, namespace, name, detail } => {
            Answer::Object(objects.get(kind, namespace, name)?.map(|it| Arc::new(detail.of(Object::clone(&it)))))
        }
        Query::Live { kind, namespace, name } => {
            Answer::Live(objects.get(kind, namespace, name)?.map(|object| LiveObject(object.to_string().into())))
        }
        Query::CrdSchemas { name } => {
            let crd = objects.get(kind::CRD, "", name)?.and_then(|crd| Crd::deserialize(&**crd).ok());
            Answer::Schemas(crd.map(|crd| Arc::new(Schemas::of_crd(crd, true))))
        }
        Query::List { kind, namespace, selector, .. } => Answer::Objects(list(kind, namespace, selector)),
        Query::Catalog(catalog) => {
            let listed = list(catalog.kind, "", catalog.selector);
            Answer::Index(Arc::new(listed.iter().filter_map(|object| catalog.entry_of(object)).collect()))
        }
        Query::Excerpt { catalog, namespace, fields } => {
            let listed = list(catalog.kind, namespace, catalog.selector);
            let selected = listed.iter().filter(|object| has_fields(object, fields));
            Answer::Index(Arc::new(selected.filter_map(|object| catalog.entry_of(object)).collect()))
        }
        _ => return Err(query.not_in_input()),
    })
}

/// Understands `label=value` and `label in (a,b)`, which are all that lookups send.
fn is_selected(object: &Object, mut selector: &str) -> bool {
    while let Some((label, rest)) = selector.split_once(['=', ' ']) {
        let (values, rest) = match rest.strip_prefix("in (") {
            Some(list) => list.split_once(')'),
            None => rest.split_once(','),
        }
        .unwrap_or((rest, ""));
        if object.labels().get(label).is_none() || !values.split(',').any(|value| value == object.label(label)) {
            return false;
        }
        selector = rest.trim_start_matches(',');
    }
    true
}

/// Understands `field=value` and `field!=value`.
fn has_fields(object: &Object, selector: &str) -> bool {
    let mut terms = selector.split(',').filter_map(|term| term.split_once('='));
    terms.all(|(field, value)| match field.strip_suffix('!') {
        Some(field) => object.at(field).text() != value,
        None => object.at(field).text() == value,
    })
}
