//! Which waiting claims the binder could never give a volume.

use std::collections::{BTreeMap, HashMap};

use time::format_description::well_known::Rfc3339;
use time::{Duration, OffsetDateTime};

use super::classes::{self, named_class};
use super::matching::{self, Demand};
use super::volume_index::VolumeIndex;
use super::volumes::{VOLUMES, Volume};
use super::{ClaimNames, WaitingClaims};
use crate::finding::Finding;
use crate::formats::json::Json;
use crate::formats::wording::{count, quote};
use crate::install::Install;
use crate::k8s::{Object, kind};
use crate::unknown::Unknown;
use crate::world::World;

/// How long a provisioner may take before its claim counts as stuck.
const PATIENCE: Duration = Duration::minutes(5);

type Obstacles = BTreeMap<Option<&'static str>, usize>;

/// Claims that only a volume made by hand can serve.
struct StaticClaims<'a> {
    claims: &'a WaitingClaims,
    class: String,
    /// Why no volume is made for them, as a clause.
    reason: String,
}

/// The claims that stay unbound, each with its finding.
pub fn unserved<'a>(
    waiting: &'a [WaitingClaims],
    install: &Install,
    world: World<'_>,
) -> Result<Vec<(&'a WaitingClaims, Finding)>, Unknown> {
    let mut unserved = Vec::new();
    let mut statics = Vec::new();
    for claims in waiting {
        if claims.is_stored && claims.claim.at("status.phase") == "Lost" {
            let message =
                format!("{} is Lost: its PersistentVolume is gone or belongs to another claim.", subject(claims));
            unserved.push((
                claims,
                finding(claims, message, "Restore the volume, or delete the claim so that a new one is made."),
            ));
            continue;
        }
        if claims.lack_class(world)? {
            continue;
        }
        let name = classes::class_name(&claims.claim, world)?;
        let class = classes::class_named(&name, world)?;
        match (why_static(claims, &name, class.as_deref()), class) {
            (Some(reason), _) => statics.push(StaticClaims { claims, class: name, reason }),
            (None, Some(class)) => {
                unserved.extend(overdue(claims, &class, install, world).map(|finding| (claims, finding)))
            }
            (None, None) => {}
        }
    }
    if statics.is_empty() {
        return Ok(unserved);
    }
    let volumes = world.look_up(&VOLUMES, None, usize::MAX).complete()?;
    let volume_index = VolumeIndex::of(&volumes);
    let groups = alike(&statics, &volume_index);
    let mut demands = Vec::new();
    for group in &groups {
        world.in_time()?;
        let count = group.iter().map(|claims| claims.claims.count as usize).sum();
        demands.push(group[0].demand(count, &volume_index));
    }
    for (group, mut served) in groups.iter().zip(matching::served(&demands)) {
        let mut obstacles = None;
        for claims in group {
            let own = served.min(claims.claims.count as usize);
            served -= own;
            if own < claims.claims.count as usize {
                world.in_time()?;
                let obstacles = obstacles.get_or_insert_with(|| claims.obstacles(&volume_index));
                unserved.push((claims.claims, claims.finding(own, obstacles)));
            }
        }
    }
    Ok(unserved)
}

/// Groups the claims that the same volumes suit, so that those are worked out once.
fn alike<'s, 'a>(statics: &'s [StaticClaims<'a>], volume_index: &VolumeIndex<'s>) -> Vec<Vec<&'s StaticClaims<'a>>> {
    let mut groups: Vec<Vec<_>> = Vec::new();
    let mut positions = HashMap::new();
    for claims in statics {
        let likeness = (&claims.class, claims.claims.spec().to_string(), volume_index.reserved_for(claims.claims));
        let position = *positions.entry(likeness).or_insert(groups.len());
        if position == groups.len() {
            groups.push(Vec::new());
        }
        groups[position].push(claims);
    }
    groups
}

fn why_static(claims: &WaitingClaims, name: &str, class: Option<&Object>) -> Option<String> {
    let quoted = quote(name);
    Some(match class {
        _ if claims.spec()["volumeName"].is_truthy() => String::new(),
        None if named_class(&claims.claim).is_none() => "there is no default StorageClass".to_owned(),
        None if name.is_empty() => "an empty storageClassName turns provisioning off".to_owned(),
        None => format!("there is no StorageClass {quoted}"),
        Some(class) if !classes::provisions(class) => format!("StorageClass {quoted} provisions nothing"),
        Some(_) if claims.spec()["selector"].entries().any(|(_, terms)| terms.is_truthy()) => {
            format!("the provisioner of StorageClass {quoted} makes no volume for a claim with a selector")
        }
        Some(_) => return None,
    })
}

/// A claim that waits for its first pod is not late, and neither is one that is being filled from a snapshot.
fn overdue(claims: &WaitingClaims, class: &Object, install: &Install, world: World<'_>) -> Option<Finding> {
    let created = OffsetDateTime::parse(claims.claim.at("metadata.creationTimestamp").text(), &Rfc3339).ok()?;
    let has_source = claims.spec()["dataSource"].is_truthy() || claims.spec()["dataSourceRef"].is_truthy();
    // A claim that had no class may have been given one only now.
    let is_due = claims.is_stored
        && named_class(&claims.claim).is_some()
        && class["volumeBindingMode"] != "WaitForFirstConsumer";
    let is_class_new = install.members.creates(kind::STORAGE_CLASS, "", class.name());
    if !is_due || has_source || is_class_new || world.request.now - created < PATIENCE {
        return None;
    }
    let message = format!(
        "{} is still Pending: provisioner {} of StorageClass {} has made no volume for it.",
        subject(claims),
        quote(class["provisioner"].text()),
        quote(class.name()),
    );
    Some(finding(claims, message, "Read the claim's events, and check that the provisioner is running."))
}

impl StaticClaims<'_> {
    /// `count` is that of all claims like these.
    fn demand<'s>(&'s self, count: usize, volume_index: &VolumeIndex<'s>) -> Demand {
        let suits = |position: &usize| {
            let volume = &volume_index.volumes[*position];
            self.is_candidate(volume) && self.obstacle(volume).is_none()
        };
        let mut volumes: Vec<usize> = volume_index.reserved_for(self.claims).into_iter().filter(suits).collect();
        if volumes.len() < count {
            volumes.extend(volume_index.open_to(self.claims, &self.class).iter().copied().filter(suits));
            volumes.sort_unstable();
            volumes.dedup();
        }
        Demand { count, volumes }
    }

    /// How many of the candidates have each obstacle, or none.
    fn obstacles<'s>(&'s self, volume_index: &VolumeIndex<'s>) -> Obstacles {
        let mut obstacles = Obstacles::new();
        let mut count = |volume: &Volume| *obstacles.entry(self.obstacle(volume)).or_default() += 1;
        if self.claims.spec()["volumeName"].is_truthy() {
            volume_index
                .open_to(self.claims, &self.class)
                .iter()
                .for_each(|position| count(&volume_index.volumes[*position]));
        } else {
            volume_index.volumes.iter().filter(|volume| self.is_candidate(volume)).for_each(|volume| count(volume));
        }
        obstacles
    }

    fn is_candidate(&self, volume: &Volume) -> bool {
        match self.claims.spec()["volumeName"].text() {
            "" => volume.class == self.class || self.claims.has_reserved(volume),
            name => volume.name == name,
        }
    }

    fn obstacle(&self, volume: &Volume) -> Option<&'static str> {
        let claim = &self.claims.claim;
        let is_named = self.claims.spec()["volumeName"].is_truthy();
        if self.claims.has_reserved(volume) {
            // A claim and a volume that name each other are bound without any check.
            volume.misfit(claim).filter(|_| !is_named)
        } else if !is_named || volume.claim_ref["name"].is_truthy() {
            volume.obstacle(claim)
        } else if volume.class != self.class {
            Some("has another storageClassName")
        } else {
            volume.misfit(claim)
        }
    }

    fn finding(&self, served: usize, obstacles: &Obstacles) -> Finding {
        const TAKEN: &str = "is needed for another claim";
        let claims = self.claims;
        let subject = subject(claims);
        if let Some(name) = claims.spec()["volumeName"].as_str().filter(|name| !name.is_empty()) {
            let problem = obstacles.keys().next().map_or("does not exist", |obstacle| obstacle.unwrap_or(TAKEN));
            let message =
                format!("{subject} cannot be bound: PersistentVolume {}, its volumeName, {problem}.", quote(name));
            return finding(
                claims,
                message,
                "Name a volume that is free and suits the claim, or leave volumeName out.",
            );
        }
        let mut tally = BTreeMap::<&str, usize>::new();
        for (obstacle, volumes) in obstacles {
            let remaining = if obstacle.is_none() { volumes.saturating_sub(served) } else { *volumes };
            if remaining > 0 {
                tally.insert(obstacle.unwrap_or(TAKEN), remaining);
            }
        }
        let supply = match served {
            0 => "no PersistentVolume suits it".to_owned(),
            _ => format!("there are suitable PersistentVolumes for only {served} of its {} claims", claims.count),
        };
        let details = tally.iter().map(|(obstacle, volumes)| format!("{obstacle} ({})", count(*volumes, "volume")));
        let details = if tally.is_empty() {
            String::new()
        } else {
            format!(" Each remaining volume of that class {}.", details.collect::<Vec<_>>().join(" or "))
        };
        let message = format!("{subject} cannot be bound: {}, and {supply}.{details}", self.reason);
        finding(
            claims,
            message,
            "Create a PersistentVolume for each claim, or use a StorageClass that provisions them.",
        )
    }
}

fn subject(claims: &WaitingClaims) -> String {
    match &claims.names {
        ClaimNames::One(name) if claims.is_stored => format!("the existing claim {}", quote(name)),
        ClaimNames::One(name) => format!("claim {}", quote(name)),
        ClaimNames::Ordinals { .. } => format!("claim template {}", quote(claims.claim.name())),
        ClaimNames::PerPod { volume, .. } => format!("ephemeral volume {}", quote(volume)),
    }
}

fn finding(claims: &WaitingClaims, message: String, remedy: &str) -> Finding {
    Finding::new(claims.path.clone(), message, remedy).keyed(("unbound", claims.claim.name()))
}
