//! Runs every kind of proof, the cheapest first.

use std::collections::HashSet;

use super::demand::Demand;
use super::pods::Lifetime;
use super::room::Room;
use super::shortfall::Shortfall;
use super::slots::Slots;
use super::{alone, search, together};

/// `demands` are in the order of their lifetimes, so that a DaemonSet takes its room from the lasting pods only.
pub fn judge<'a>(demands: &[&'a Demand<'a>], mut room: Room<'a>) -> Vec<Shortfall> {
    let mut found = Vec::new();
    let (others, lasting) =
        demands.split_at(demands.partition_point(|demand| demand.pods.lifetime < Lifetime::Lasting));
    let mut daemon_sets = HashSet::new();
    let inquiry = room.scene.inquiry;
    let is_in_time = |_: &&&Demand<'_>| inquiry.known(inquiry.world.in_time()).is_some();
    for demand in others.iter().take_while(is_in_time) {
        let is_daemon = demand.pods.lifetime == Lifetime::Daemon && !demand.pods.is_hook;
        if is_daemon && !daemon_sets.insert(&demand.pods.key) {
            continue;
        }
        match alone::shortfall(&Slots::new(demand, &room)) {
            Some(shortfall) => found.push(shortfall),
            None if is_daemon => room.add_daemons(demand),
            None => {}
        }
    }
    let mut with_room = Vec::new();
    for slots in lasting.iter().take_while(is_in_time).map(|demand| Slots::new(demand, &room)) {
        match alone::shortfall(&slots) {
            Some(shortfall) => found.push(shortfall),
            None => with_room.push(slots),
        }
    }
    if with_room.len() > 1 {
        let counted = together::shortfalls(&with_room, &room);
        if counted.is_empty() {
            found.extend(search::shortfall(&with_room.iter().collect::<Vec<_>>(), &room));
        }
        found.extend(counted);
    }
    found
}
