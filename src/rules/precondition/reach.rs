//! What the author of a chart may ask about. The answer never depends on whether an object exists.

use super::declared::{Author, Demands};
use super::format::Need;
use super::judge::Target;
use crate::formats::wording::quote;
use crate::install::Phase;
use crate::rules::Context;
use crate::unknown::Unknown;
use crate::world::is_public;

fn is_limited(demands: &Demands, context: &Context<'_>) -> bool {
    matches!(demands.author, Author::Chart) && context.request.limits_authors()
}

/// Why the author may not ask for `need`, as a sentence.
pub fn overreach(need: &Need, demands: &Demands, context: &Context<'_>) -> Result<Option<String>, Unknown> {
    if !is_limited(demands, context) {
        return Ok(None);
    }
    let given_namespace = match need {
        Need::Secret(data) | Need::ConfigMap(data) => data.namespace.as_deref(),
        Need::Service(service) => service.namespace.as_deref(),
        Need::Object(object) => match Target::of_object(object, &demands.namespace, context.world)? {
            Some(target) if is_public(&target.kind) => return Ok(None),
            Some(target) if target.namespace.is_empty() => {
                let kind = &target.kind.name;
                return Ok(Some(format!("a chart may not ask about a {kind}, which belongs to the whole cluster.")));
            }
            _ => object.namespace.as_deref(),
        },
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
