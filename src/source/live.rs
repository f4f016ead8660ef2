//! Answers one query from the API server.

use std::sync::Arc;

use super::api::{Api, Error};
use crate::facts::{Answer, Index, Query, Reply};
use crate::model::{Kind, Object, Unknown};

pub async fn read(api: &Api, query: &Query) -> Reply {
    answer(api, query).await.map_err(|error| Unknown(format!("{query}: {error}")))
}

async fn answer(api: &Api, query: &Query) -> Result<Answer, Error> {
    match query {
        Query::Get { kind, namespace, name } => Ok(Answer::Object(api.get(kind, namespace, name).await?.map(Arc::new))),
        Query::List { kind, namespace, selector } => {
            let mut objects = Vec::new();
            for_each(api, kind, namespace, &selector.to_string(), |object| objects.push(Arc::new(object))).await?;
            Ok(Answer::Objects(objects))
        }
        Query::Catalog(catalog) => {
            let mut index = Index::default();
            for_each(api, catalog.kind, "", catalog.selector, |object| index.file(catalog, &object)).await?;
            Ok(Answer::Index(Arc::new(index)))
        }
    }
}

/// Without its CRD there are no objects of a kind.
async fn for_each(
    api: &Api,
    kind: &Kind,
    namespace: &str,
    selector: &str,
    visit: impl FnMut(Object),
) -> Result<(), Error> {
    match api.list(kind, namespace, selector).for_each(visit).await {
        Err(Error::NotServed) if kind.is_custom() => Ok(()),
        result => result,
    }
}
