//! A list that is read page by page, so that only one page is ever in memory.

use http::StatusCode;
use kube::core::Request;
use kube::core::params::ListParams;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::api::{Api, Error, collection};
use super::payload::{self, Item, Payload};
use crate::formats::json::Json;
use crate::k8s::{Kind, Object, kind};

pub struct Pages<'a> {
    api: &'a Api,
    kind: &'a Kind,
    collection: Request,
    parameters: ListParams,
    /// How many objects a page has, unless they prove to be large.
    usual_length: u32,
    is_metadata_only: bool,
    is_finished: bool,
    pub resource_version: String,
}

#[derive(Deserialize)]
struct Page<'a> {
    metadata: Value,
    #[serde(borrow)]
    items: Option<Vec<&'a RawValue>>,
}

impl Api {
    /// An empty `namespace` stands for all namespaces, and an empty `selector` for all labels.
    pub fn list<'a>(&'a self, kind: &'a Kind, namespace: &str, selector: &str) -> Pages<'a> {
        Pages {
            api: self,
            kind,
            collection: Request::new(collection(kind, namespace)),
            parameters: ListParams::default().labels(selector),
            // Secrets and ConfigMaps hold Helm releases, which can take a megabyte each.
            usual_length: if kind == kind::SECRET || kind == kind::CONFIG_MAP { 40 } else { 200 },
            is_metadata_only: false,
            is_finished: false,
            resource_version: String::new(),
        }
    }
}

impl Pages<'_> {
    /// Narrows the list by a field selector, such as `type=helm.sh/release.v1`, in addition to any earlier one.
    pub fn with_fields(mut self, selector: &str) -> Self {
        if !selector.is_empty() {
            self.parameters.field_selector = Some(match self.parameters.field_selector.take() {
                Some(earlier) => format!("{earlier},{selector}"),
                None => selector.to_owned(),
            });
        }
        self
    }

    /// For objects that are known to be small, though others of their kind are not.
    pub fn in_long_pages(self) -> Self {
        Self { usual_length: 500, ..self }
    }

    /// Has the API server leave out all but each object's metadata.
    pub fn metadata_only(self) -> Self {
        Self { is_metadata_only: true, ..self.in_long_pages() }
    }

    /// Hands the next page's items to `visit`, one by one, until it fails. Returns whether there was a page.
    async fn next_items(&mut self, mut visit: impl FnMut(Item) -> Result<(), Error>) -> Result<bool, Error> {
        if self.is_finished {
            return Ok(false);
        }
        // An error ends the list too.
        self.is_finished = true;
        let body = self.fetch_page().await?;
        let metadata = payload::parsing(&body.bytes, || {
            let page: Page<'_> = serde_json::from_slice(&body.bytes).map_err(|_| Error::Unreadable)?;
            for item in page.items.unwrap_or_default() {
                visit(Item::parse(self.kind, item, self.api.max_object_bytes)?)?;
            }
            Ok::<_, Error>(page.metadata)
        })?;
        let token = metadata["continue"].text();
        self.is_finished = token.is_empty();
        self.parameters.continue_token = Some(token.to_owned());
        self.resource_version = metadata["resourceVersion"].text().to_owned();
        Ok(true)
    }

    pub async fn for_each_item(&mut self, mut visit: impl FnMut(Item) -> Result<(), Error>) -> Result<(), Error> {
        while self.next_items(&mut visit).await? {}
        Ok(())
    }

    /// Hands the next page's objects to `visit`. Returns whether there was a page, or fails if an object is too large.
    pub async fn next(&mut self, mut visit: impl FnMut(Object)) -> Result<bool, Error> {
        self.next_items(|item| item.whole().map(&mut visit)).await
    }

    pub async fn for_each(&mut self, mut visit: impl FnMut(Object)) -> Result<(), Error> {
        self.for_each_item(|item| item.whole().map(&mut visit)).await
    }

    /// Asks for fewer objects while a page is too large, and for more again once it is short.
    async fn fetch_page(&mut self) -> Result<Payload, Error> {
        let list = if self.is_metadata_only { Request::list_metadata } else { Request::list };
        loop {
            let length = *self.parameters.limit.get_or_insert(self.usual_length);
            let request = list(&self.collection, &self.parameters)?;
            let limit = if length == 1 { payload::MAX_BYTES } else { payload::USUAL_BYTES };
            match self.api.fetch_kind(self.kind, &request, limit).await {
                Err(Error::TooLarge) if length > 1 => self.parameters.limit = Some(length.div_ceil(8)),
                Err(error) if error.is(StatusCode::NOT_FOUND) => return Err(Error::NotServed),
                Ok(page) if page.bytes.len() < payload::USUAL_BYTES / 4 => {
                    self.parameters.limit = Some(self.usual_length.min(length * 3));
                    return Ok(page);
                }
                page => return page,
            }
        }
    }
}
