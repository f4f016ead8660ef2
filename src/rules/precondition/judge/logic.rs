//! `anyOf` and `not`. What is unknown stays unknown in both.

use super::{Inquiry, Judgement, Unmet};
use crate::finding::Basis;
use crate::formats::wording::{bullets, quote};
use crate::rules::precondition::format::{Class, Need};

impl Inquiry<'_> {
    pub(super) fn any_of(&self, needs: &[Need]) -> Judgement {
        // All are asked before any is weighed, so that their lookups are made together.
        let judgements: Vec<_> = needs.iter().map(|need| self.judge(need)).collect();
        if judgements.iter().any(|judgement| matches!(judgement, Ok(None))) {
            return Ok(None);
        }
        let all: Vec<Unmet> = judgements.into_iter().filter_map(Result::transpose).collect::<Result<_, _>>()?;
        let message = format!("none of these holds: {}", bullets(all.iter().map(|unmet| &unmet.message)));
        let unmet = Unmet::new(all.iter().map(|unmet| unmet.key).collect::<Vec<_>>(), message, "Provide one of them.");
        let basis = all.iter().map(|unmet| unmet.basis).max().unwrap_or(unmet.basis);
        Ok(Some(Unmet { basis, may_come: all.iter().any(|unmet| unmet.may_come), ..unmet }))
    }

    /// What the install itself brings is not in its way.
    pub(super) fn not(&self, need: &Need) -> Judgement {
        // For a document by itself, the other files stand for the cluster.
        let is_as_it_will_be = need.leaves().iter().all(|it| matches!(it, Need::Namespace(_)))
            || self.install.members.members().is_empty();
        let world = if is_as_it_will_be { self.world } else { self.world.stored() };
        if (Self { world, ..*self }).judge(need)?.is_some() {
            return Ok(None);
        }
        let message = format!("the install must not find {}, but does.", title(need));
        Ok(Some(Unmet { basis: Basis::Proof, ..Unmet::new(title(need), message, "Remove or change that first.") }))
    }
}

fn title(need: &Need) -> String {
    let class = |kind: &str, class: &Class| match &class.name {
        Some(name) => format!("{kind} {}", quote(name)),
        None => format!("a {}{kind}", if class.default == Some(true) { "default " } else { "" }),
    };
    match need {
        Need::Kubernetes(versions) => format!("Kubernetes {}", versions.0),
        Need::Api(api) => format!("the kind {} in {}", &*api.kind, &*api.api_version),
        Need::Crd(crd) => format!("CustomResourceDefinition {}", quote(&crd.name)),
        Need::StorageClass(wanted) => class("StorageClass", wanted),
        Need::IngressClass(wanted) => class("IngressClass", wanted),
        Need::Secret(data) => format!("Secret {}", quote(&data.name)),
        Need::ConfigMap(data) => format!("ConfigMap {}", quote(&data.name)),
        Need::Service(service) => format!("Service {}", quote(&service.name)),
        Need::Object(object) => format!("{} {}", &*object.kind, quote(&object.name)),
        Need::Nodes(_) => "the nodes that this requirement describes".to_owned(),
        Need::Namespace(_) => "the namespace that this requirement describes".to_owned(),
        Need::UpgradeFrom(versions) => format!("an upgrade from {}", versions.0),
        Need::Value(setting) => format!("this value of {}", setting.found.0),
        Need::AnyOf(all) => all.iter().map(title).collect::<Vec<_>>().join(" or "),
        Need::Not(inner) => format!("the absence of {}", title(inner)),
    }
}
