//! The data that is lost when a stored object is deleted.

use std::sync::Arc;

use crate::formats::json::Json;
use crate::formats::wording::{count, list, quote};
use crate::install::Install;
use crate::k8s::selector::Selector;
use crate::k8s::{Kind, Object, ObjectKey, kind};
use crate::unknown::{Cause, Unknown};
use crate::world::{Read, World};

pub const ACCEPT: &str = "forecheck.dev/accept-deletion";

pub struct Loss {
    /// Says what goes with the object.
    pub sentence: String,
    /// Why that is not proven, as a sentence.
    pub doubt: Option<String>,
}

pub fn reads() -> [Read; 3] {
    [Read::get(kind::VOLUME), Read::list(kind::CLAIM), Read::AnyObject]
}

/// What goes with a claim, a CRD or a Namespace. `None` if nothing does, or if its deletion has been accepted.
pub fn loss(live: &Object, install: &Install, world: World<'_>) -> Result<Option<Loss>, Unknown> {
    match live.kind() {
        _ if live.is_terminating() || live.annotation(ACCEPT) == "true" => Ok(None),
        "PersistentVolumeClaim" => of_claim(live, world),
        "Namespace" => of_namespace(live, install, world),
        _ => of_crd(live, install, world),
    }
}

/// The claims that the garbage collector deletes with `owner`, each with what goes with it.
pub fn owned_claims(
    owner: &ObjectKey,
    install: &Install,
    world: World<'_>,
) -> Result<Vec<(Arc<Object>, Loss)>, Unknown> {
    let is_custom = kind::is_custom_group(&owner.group);
    if !(is_custom || owner.is(kind::STATEFUL_SET)) || owner.namespace.is_empty() {
        return Ok(Vec::new());
    }
    let is_owned = |claim: &Arc<Object>| match claim.at("metadata.ownerReferences").items() {
        [only] => {
            let group = kind::group_of(only["apiVersion"].text());
            (group, only["kind"].text(), only["name"].text()) == (&owner.group, &owner.kind, &owner.name)
        }
        _ => false,
    };
    let claims: Vec<_> = match claims_in(&owner.namespace, world) {
        // Few custom resources own a claim.
        Err(unknown) if is_custom && unknown.is_refusal() => Vec::new(),
        claims => claims?.into_iter().filter(is_owned).collect(),
    };
    if !claims.is_empty() && !is_custom {
        let set = world.stored().get(kind::STATEFUL_SET, &owner.namespace, &owner.name)?;
        if set.is_none_or(|set| install.keeps(&set)) {
            return Ok(Vec::new());
        }
    }
    let mut losses = Vec::new();
    for (claim, loss) in each_loss(claims, install, world)? {
        let sentence = format!("It owns claim {}, which is deleted with it. {}", quote(claim.name()), loss.sentence);
        let doubt = is_custom.then(|| "This only warns, since its operator may keep the claim.".to_owned());
        losses.push((claim, Loss { sentence, doubt: doubt.or(loss.doubt) }));
    }
    Ok(losses)
}

fn claims_in(namespace: &str, world: World<'_>) -> Result<Vec<Arc<Object>>, Unknown> {
    world.stored().list(kind::CLAIM, namespace, &Selector::default()).complete()
}

/// All volumes are asked for before the first unknown ends the search, so that they are fetched together.
fn each_loss(
    claims: Vec<Arc<Object>>,
    install: &Install,
    world: World<'_>,
) -> Result<Vec<(Arc<Object>, Loss)>, Unknown> {
    let with_loss = |claim: Arc<Object>| Ok(loss(&claim, install, world)?.map(|loss| (claim, loss)));
    let all: Vec<Result<_, Unknown>> = claims.into_iter().map(with_loss).collect();
    all.into_iter().filter_map(Result::transpose).collect()
}

/// A fact that will never come is a doubt, and one that is still to come is waited for.
fn unread(what: &str, unknown: Unknown) -> Result<String, Unknown> {
    if unknown.cause == Cause::TimedOut {
        return Err(unknown);
    }
    Ok(format!("This only warns, since {what} could not be read ({unknown})."))
}

fn of_claim(claim: &Object, world: World<'_>) -> Result<Option<Loss>, Unknown> {
    let name = claim.at("spec.volumeName").text();
    let is_retained = |volume: &Object| volume.at("spec.persistentVolumeReclaimPolicy") == "Retain";
    let will_be_retained = world.incoming(kind::VOLUME, "", name)?.is_some_and(|volume| is_retained(&volume));
    if claim.at("status.phase") != "Bound" || will_be_retained {
        return Ok(None);
    }
    let size = claim.at("status.capacity.storage").as_str().map(|size| format!(" of {size}")).unwrap_or_default();
    let bound = format!("The claim is bound to volume {}{size}", quote(name));
    let doubt = match world.stored().get(kind::VOLUME, "", name) {
        Ok(Some(volume)) if is_retained(&volume) => return Ok(None),
        Ok(Some(volume))
            if volume.at("spec.claimRef.name") == claim.name()
                && volume.at("spec.claimRef.namespace") == claim.namespace() =>
        {
            let policy = volume.at("spec.persistentVolumeReclaimPolicy").text();
            let sentence = format!("{bound}, whose reclaim policy is {policy}, so its data is lost.");
            return Ok(Some(Loss { sentence, doubt: None }));
        }
        Ok(_) => "This only warns, since no such volume names the claim.".to_owned(),
        Err(unknown) => unread("the volume", unknown)?,
    };
    Ok(Some(Loss { sentence: format!("{bound}, whose data is lost unless it is retained."), doubt: Some(doubt) }))
}

fn of_namespace(namespace: &Object, install: &Install, world: World<'_>) -> Result<Option<Loss>, Unknown> {
    let losses = match claims_in(namespace.name(), world) {
        Ok(claims) => each_loss(claims, install, world)?,
        Err(unknown) => {
            let doubt = Some(unread("its claims", unknown)?);
            return Ok(Some(Loss { sentence: "All that it holds is deleted with it.".to_owned(), doubt }));
        }
    };
    let Some((_, surest)) = losses.iter().min_by_key(|(_, loss)| loss.doubt.is_some()) else {
        let is_in_use = install.members.applied().any(|(_, member)| member.key.namespace == namespace.name());
        let sentence = "The install's own objects in it are deleted with it.".to_owned();
        let doubt = Some("This only warns, since it holds no volume that would be lost.".to_owned());
        return Ok(is_in_use.then_some(Loss { sentence, doubt }));
    };
    let names = list(losses.iter().map(|(claim, _)| quote(claim.name())));
    let sentence = format!("It holds {}, whose data is lost: {names}.", count(losses.len(), "bound claim"));
    Ok(Some(Loss { sentence, doubt: surest.doubt.clone() }))
}

fn of_crd(crd: &Object, install: &Install, world: World<'_>) -> Result<Option<Loss>, Unknown> {
    let (group, name) = (crd.at("spec.group").text(), crd.at("spec.names.kind").text());
    let served = crd.at("spec.versions").items().iter().filter(|version| version["served"] == true);
    // The stored version is listed without a call to a conversion webhook.
    let Some(version) = served.max_by_key(|version| version["storage"] == true) else { return Ok(None) };
    let kind = Kind {
        plural: crd.at("spec.names.plural").text().to_owned().into(),
        ..Kind::guessed(&format!("{group}/{}", version["name"].text()), name)
    };
    let objects = match world.headers(&kind, "", &Selector::default()) {
        Ok(objects) => objects,
        Err(unknown) => {
            let sentence = format!("Every {name} in the cluster is deleted with it.");
            return Ok(Some(Loss { sentence, doubt: Some(unread("those objects", unknown)?) }));
        }
    };
    let (mut others, mut dependents) = (Vec::new(), Vec::new());
    for object in objects.iter().filter(|object| !object.is_terminating()) {
        let key = ObjectKey::new(&kind, object.namespace(), object.name());
        // A release gives its own namespace to each custom resource, since only the CRD tells that it has none.
        let namespace = if key.namespace.is_empty() { &install.owner.namespace } else { &key.namespace };
        let keys = [key.clone(), ObjectKey::new(&kind, namespace, &key.name)];
        if keys.iter().any(|key| install.members.with_key(key).next().is_some()) || object.is_controlled() {
            dependents.push(key);
        } else if !keys.iter().any(|key| install.previous.removed.contains(key)) || install.keeps(object) {
            others.push(key);
        }
    }
    let doubt = others.is_empty().then(|| "This only warns, since the install or a controller made them.".to_owned());
    others.append(&mut dependents);
    let sentence = format!("That deletes {} too: {}.", count(others.len(), "object"), list(&others));
    Ok((!others.is_empty()).then_some(Loss { sentence, doubt }))
}
