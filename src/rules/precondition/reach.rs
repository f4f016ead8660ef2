//! What the author of a chart may ask about. The answer never depends on whether an object exists.

use super::declared::{Author, Demands};
use super::format::Need;
use super::judge::{Target, is_offered_to_all};
use crate::formats::wording::quote;
use crate::install::Phase;
use crate::rules::Context;
use crate::unknown::Unknown;

/// Why admission does not let the author ask for `need`, as a sentence.
pub fn overreach(need: &Need, demands: &Demands, context: &Context<'_>) -> Result<Option<String>, Unknown> {
    // A document that is a file of its own never reaches admission.
    let is_limited =
        matches!(demands.author, Author::Chart) && (demands.member.is_some() || context.request.limits_authors());
    for need in need.leaves().into_iter().filter(|_| is_limited) {
        if let Some(problem) = of_plain(need, demands, context)? {
            return Ok(Some(problem));
        }
    }
    Ok(None)
}

fn of_plain(need: &Need, demands: &Demands, context: &Context<'_>) -> Result<Option<String>, Unknown> {
    let given_namespace = match need {
        Need::Secret(data) | Need::ConfigMap(data) => data.namespace.as_deref(),
        Need::Service(service) => service.namespace.as_deref(),
        Need::Object(object) => match Target::of_object(object, &demands.namespace, context.world)? {
            Some(target) if is_offered_to_all(&target.kind) => return Ok(None),
            Some(target) if target.namespace.is_empty() => {
                let kind = &target.kind.name;
                return Ok(Some(format!("a chart may not ask about a {kind}, which belongs to the whole cluster.")));
            }
            _ => object.namespace.as_deref(),
        },
        Need::Namespace(_) => None,
        _ => return Ok(None),
    };
    let asked = given_namespace.filter(|namespace| !namespace.is_empty()).unwrap_or(&demands.namespace);
    // A chart can put its ConfigMap in any namespace. One that is stored there has been let in.
    let release = context.install.release.as_ref().filter(|_| context.install.phase != Phase::Running);
    let own = release.map_or(&demands.namespace, |release| &release.owner.namespace);
    if asked == own {
        return Ok(None);
    }
    Ok(Some(format!("a chart may ask only about objects in its own namespace, {own}, and not in {}.", quote(asked))))
}
