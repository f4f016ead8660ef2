//! StorageClasses and IngressClasses.

use super::{Inquiry, Judgement, Unmet};
use crate::formats::wording::{list, quote};
use crate::install::Listing;
use crate::k8s::selector::Selector;
use crate::k8s::{Kind, Object, kind};
use crate::model::storage::classes::{CLASSES as STORAGE_CLASSES, is_default};
use crate::model::storage::volumes::VOLUMES;
use crate::rules::precondition::format::Class;

const DEFAULT_INGRESS_CLASS: &str = "ingressclass.kubernetes.io/is-default-class";

impl Inquiry<'_> {
    pub(super) fn storage_class(&self, wanted: &Class) -> Judgement {
        let all = self.world.look_up(&STORAGE_CLASSES, None, usize::MAX);
        // A cluster without any class is likely to bind its claims to volumes that were made by hand.
        if self.is_library && wanted.name.is_none() && all.found.is_empty() {
            return Ok(None);
        }
        let Some(mut unmet) = self.class(kind::STORAGE_CLASS, wanted, all, is_default)? else {
            return Ok(None);
        };
        // A claim binds to a volume of its class even if there is no object for that class.
        if let Some(name) = wanted.name.as_deref().or(self.is_library.then_some("")) {
            unmet.may_come |= !self.world.look_up(&VOLUMES, Some(name), 1).complete()?.is_empty();
        }
        Ok(Some(unmet))
    }

    pub(super) fn ingress_class(&self, wanted: &Class) -> Judgement {
        let all = self.world.list(kind::INGRESS_CLASS, "", &Selector::default());
        self.class(kind::INGRESS_CLASS, wanted, all, |class| class.annotation(DEFAULT_INGRESS_CLASS) == "true")
    }

    fn class(&self, kind: &Kind, wanted: &Class, all: Listing, is_default: fn(&Object) -> bool) -> Judgement {
        let name = wanted.name.as_deref().unwrap_or_default();
        let needs_default = wanted.default == Some(true);
        let will_do =
            |class: &Object| (name.is_empty() || class.name() == name) && (!needs_default || is_default(class));
        if all.found.iter().any(|class| will_do(class)) {
            return Ok(None);
        }
        let all = all.complete()?;
        let mut message = format!("there is no {}{}", if needs_default { "default " } else { "" }, kind.name);
        if !name.is_empty() {
            message += &format!(" {}", quote(name));
        }
        message.push('.');
        if !all.is_empty() {
            message += &format!(" The cluster has {}.", list(all.iter().map(|class| quote(class.name()))));
        }
        let remedy =
            if needs_default { "Install one if need be, and make it the default." } else { "Install it first." };
        let unmet = Unmet::new((kind, name, needs_default), message, remedy);
        self.missing_object(unmet, kind, "", name).map(Some)
    }
}
