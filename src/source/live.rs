//! Answers one query from the API server.

use std::sync::Arc;

use futures_util::future::try_join_all;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::api::{Api, Error};
use super::entries::Entries;
use super::pages::Pages;
use super::payload::{self, Item, Payload};
use crate::capacity::{Pool, Reservation, Tenant};
use crate::formats::json::{Json, tree};
use crate::k8s::schema::{Schema, SchemaSource, Schemas};
use crate::k8s::{Kind, Object, kind};
use crate::review::Fetched;
use crate::unknown::{Cause, Unknown};
use crate::world::{Access, AccessReview, Answer, AnyCatalog, Detail, LiveObject, Permission, Query};

/// For one list of whole objects. Rules that need more ask for a catalog, which keeps only some fields.
const MAX_LIST_BYTES: usize = 16 << 20;

/// Books what one answer keeps, as it arrives.
struct Memory<'a> {
    /// `None` in a command, which has the machine to itself.
    pool: Option<&'a Pool>,
    tenant: Tenant,
    booked: Reservation,
}

impl Memory<'_> {
    /// It never waits, since reviews that each hold some memory could wait for each other.
    fn book(&mut self, bytes: usize) -> Result<(), Error> {
        if let Some(pool) = self.pool {
            self.booked.absorb(pool.try_reserve(&self.tenant, bytes).ok_or(Error::NoRoom)?);
        }
        Ok(())
    }

    fn keep(&mut self, object: Object) -> Result<Arc<Object>, Error> {
        self.book(tree::cost(&object)).map(|()| Arc::new(object))
    }
}

pub async fn read(api: &Api, query: &Query, pool: Option<&Pool>, tenant: &Tenant) -> Fetched {
    // No tenant can add to the nodes, and their list alone can be larger than a share.
    let pool = pool.filter(|_| !matches!(query, Query::Catalog(catalog) if catalog.kind == kind::NODE));
    let mut memory = Memory { pool, tenant: tenant.for_large_work(), booked: Reservation::default() };
    match answer(api, query, &mut memory).await {
        Ok(answer) => Fetched { reply: Ok(answer), memory: Some(Arc::new(memory.booked)) },
        Err(error) => {
            let cause = match error {
                Error::TooLarge | Error::NoRoom => Cause::TooLarge,
                Error::Status(http::StatusCode::FORBIDDEN) if query.is_beyond_tenants() => Cause::NotForTenants,
                Error::Status(http::StatusCode::FORBIDDEN) => Cause::Forbidden,
                _ => Cause::Other,
            };
            Err(Unknown::new(cause, format!("{query}: {error}"))).into()
        }
    }
}

async fn answer(api: &Api, query: &Query, memory: &mut Memory<'_>) -> Result<Answer, Error> {
    match query {
        Query::Get { kind, namespace, name, detail } => {
            let object = api.get(kind, namespace, name).await?;
            Ok(Answer::Object(object.map(|object| memory.keep(detail.of(object))).transpose()?))
        }
        Query::List { kind, namespace, selector, detail: detail @ (Detail::Metadata | Detail::Name) } => {
            objects(api.list(kind, namespace, selector).metadata_only(), *detail, memory).await.map(Answer::Objects)
        }
        Query::List { kind, namespace, selector, detail } => {
            let objects = objects(api.list(kind, namespace, selector), *detail, memory).await;
            none_if_unserved(kind, objects).map(Answer::Objects)
        }
        Query::Live { kind, namespace, name } => {
            let Some(body) = api.get_unparsed(kind, namespace, name).await? else { return Ok(Answer::Live(None)) };
            if LiveObject::is_too_large(&body.bytes) {
                return Err(Error::TooLarge);
            }
            memory.book(body.bytes.len())?;
            let text = std::str::from_utf8(&body.bytes).map_err(|_| Error::Unreadable)?;
            Ok(Answer::Live(Some(LiveObject(text.into()))))
        }
        Query::OpenApi { path } => {
            schemas(api.open_api(path).await?, |document| Schemas::of_document(document, SchemaSource::OpenApi), memory)
        }
        Query::CrdSchemas { name } => {
            schemas(api.get_unparsed(kind::CRD, "", name).await?, |crd| Schemas::of_crd(crd, true), memory)
        }
        Query::AccessReview(review) => Ok(Answer::Allowed(is_allowed(api, review).await?)),
        Query::Access(access) => {
            let asked = || access.permissions.each();
            let answers = try_join_all(asked().map(|permission| has_permission(api, access, permission))).await?;
            let refused = asked().zip(answers).filter(|(_, is_allowed)| !is_allowed);
            Ok(Answer::Refused(refused.map(|(permission, _)| permission).collect()))
        }
        Query::Excerpt { catalog, namespace, fields } => {
            let mut pages = api.list(catalog.kind, namespace, catalog.selector).with_fields(fields);
            // A selector on Secrets leaves out Helm's, which are the reason for their short pages.
            if catalog.kind == kind::SECRET && !catalog.selector.is_empty() {
                pages = pages.in_long_pages();
            }
            index(pages, catalog, memory).await
        }
        Query::Discovery { path } => match api.call(http::Method::GET, &format!("/{path}"), None).await {
            Ok(document) => Ok(Answer::Object(Some(memory.keep(Object::new(document, ""))?))),
            Err(error) if matches!(error, Error::NotServed) || error.is(http::StatusCode::NOT_FOUND) => {
                Ok(Answer::Object(None))
            }
            Err(error) => Err(error),
        },
        Query::Probe(_) | Query::DryRun(_) => Err(Error::NotServed),
        // A server bounds each namespace's entries, as its watches do. A command keeps them all.
        Query::Catalog(catalog) if memory.pool.is_some() => {
            let (mut entries, mut booked) = (Entries::default(), 0);
            let keep = |item: Item| {
                entries.update(catalog, &item, true);
                let growth = entries.bytes.saturating_sub(booked);
                booked += growth;
                memory.book(growth)
            };
            none_if_unserved(catalog.kind, api.list(catalog.kind, "", catalog.selector).for_each_item(keep).await)?;
            Ok(Answer::Index(entries.index()))
        }
        Query::Catalog(catalog) => index(api.list(catalog.kind, "", catalog.selector), catalog, memory).await,
    }
}

/// Reads them without a tree of the answer, most of which is descriptions.
fn schemas<T: DeserializeOwned>(
    body: Option<Payload>,
    make: fn(T) -> Schemas,
    memory: &mut Memory<'_>,
) -> Result<Answer, Error> {
    let Some(Payload { bytes, .. }) = &body else { return Ok(Answer::Schemas(None)) };
    if memchr::memchr_iter(b'{', bytes).count() * size_of::<Schema>() > MAX_LIST_BYTES {
        return Err(Error::TooLarge);
    }
    let schemas = payload::parsing(bytes, || serde_json::from_slice(bytes).map(make)).map_err(|_| Error::Unreadable)?;
    memory.book(schemas.bytes())?;
    Ok(Answer::Schemas(Some(Arc::new(schemas))))
}

async fn objects(mut pages: Pages<'_>, detail: Detail, memory: &mut Memory<'_>) -> Result<Vec<Arc<Object>>, Error> {
    let mut objects = Vec::new();
    let mut left = MAX_LIST_BYTES;
    let keep = |item: Item| {
        let object = detail.of(item.whole()?);
        left = left.checked_sub(tree::cost(&object)).ok_or(Error::TooLarge)?;
        memory.keep(object).map(|object| objects.push(object))
    };
    pages.for_each_item(keep).await?;
    Ok(objects)
}

async fn index(mut pages: Pages<'_>, catalog: &AnyCatalog, memory: &mut Memory<'_>) -> Result<Answer, Error> {
    let mut entries = Vec::new();
    let keep = |item: Item| {
        let Some(entry) = item.entry_in(catalog) else { return Ok(()) };
        memory.book(entry.bytes()).map(|()| entries.push(entry))
    };
    none_if_unserved(catalog.kind, pages.for_each_item(keep).await)?;
    Ok(Answer::Index(Arc::new(entries.into_iter().collect())))
}

/// A kind whose CRD is missing has no objects.
fn none_if_unserved<T: Default>(kind: &Kind, listed: Result<T, Error>) -> Result<T, Error> {
    match listed {
        Err(Error::NotServed) if kind.is_custom() => Ok(T::default()),
        listed => listed,
    }
}

async fn has_permission(api: &Api, access: &Access, Permission { rule, verb }: Permission) -> Result<bool, Error> {
    let review = AccessReview {
        user: access.user.clone().map(Arc::new),
        verb: verb.into(),
        group: rule.group.to_owned(),
        plural: rule.resource.into(),
        namespace: access.namespace.clone(),
        name: access.name.clone(),
    };
    is_allowed(api, &review).await
}

async fn is_allowed(api: &Api, review: &AccessReview) -> Result<bool, Error> {
    let AccessReview { user, verb, group, plural, namespace, name } = review;
    let mut spec = match user {
        Some(user) => json!({"user": user.username, "uid": user.uid, "groups": user.groups, "extra": user.extra}),
        None => json!({}),
    };
    if review.is_for_path() {
        spec["nonResourceAttributes"] = json!({"verb": verb, "path": plural});
    } else {
        let (resource, subresource) = plural.split_once('/').unwrap_or((plural, ""));
        spec["resourceAttributes"] = json!({
            "verb": verb, "group": group, "resource": resource, "subresource": subresource, "namespace": namespace,
            "name": name,
        });
    }
    let reviews = if user.is_some() { "subjectaccessreviews" } else { "selfsubjectaccessreviews" };
    let url = format!("/apis/authorization.k8s.io/v1/{reviews}");
    let review = api.create(&url, &json!({"spec": spec})).await?;
    let is_allowed = review["status"]["allowed"] == true;
    let error = review["status"]["evaluationError"].text();
    // RBAC reports a binding to a missing role as an error too, and its refusal still stands.
    if is_allowed || error.is_empty() || error.contains("not found") { Ok(is_allowed) } else { Err(Error::Undecided) }
}
