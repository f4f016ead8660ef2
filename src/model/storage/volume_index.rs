//! The PersistentVolumes, indexed so that a claim is compared with only those that could be meant for it.

use std::collections::HashMap;
use std::sync::Arc;

use super::{ClaimNames, Volume, WaitingClaims};
use crate::formats::json::Json;

/// A volume goes by its position in `volumes`.
pub struct VolumeIndex<'a> {
    pub volumes: &'a [Arc<Volume>],
    by_mark: HashMap<Mark<'a>, Vec<usize>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Mark<'a> {
    Name(&'a str),
    Class(&'a str),
    Label(&'a str, &'a str),
    /// The namespace in its claimRef, and then that with the name.
    ReservedIn(&'a str),
    ReservedFor(&'a str, &'a str),
}

impl<'a> VolumeIndex<'a> {
    pub fn of(volumes: &'a [Arc<Volume>]) -> Self {
        let mut by_mark: HashMap<Mark<'a>, Vec<usize>> = HashMap::new();
        for (position, volume) in volumes.iter().enumerate() {
            let [namespace, claim] = ["namespace", "name"].map(|field| volume.claim_ref[field].text());
            let marks = [
                Mark::Name(&volume.name),
                Mark::Class(&volume.class),
                Mark::ReservedIn(namespace),
                Mark::ReservedFor(namespace, claim),
            ];
            let labels = volume.labels.entries().map(|(label, value)| Mark::Label(label, value.text()));
            marks.into_iter().chain(labels).for_each(|mark| by_mark.entry(mark).or_default().push(position));
        }
        Self { volumes, by_mark }
    }

    pub fn reserved_for(&self, claims: &'a WaitingClaims) -> Vec<usize> {
        let mark = match &claims.names {
            ClaimNames::One(name) => Mark::ReservedFor(&claims.namespace, name),
            _ => Mark::ReservedIn(&claims.namespace),
        };
        self.having(&mark).iter().copied().filter(|position| claims.has_reserved(&self.volumes[*position])).collect()
    }

    /// Among these are all volumes that suit the claims without being reserved for them.
    pub fn open_to(&self, claims: &'a WaitingClaims, class: &'a str) -> &[usize] {
        let name = claims.spec()["volumeName"].text();
        if !name.is_empty() {
            return self.having(&Mark::Name(name));
        }
        let terms = claims.spec().at("selector.matchLabels").entries();
        let labels = terms.filter_map(|(label, value)| Some(Mark::Label(label, value.as_str()?)));
        let lists = labels.chain([Mark::Class(class)]).map(|mark| self.having(&mark));
        lists.min_by_key(|positions| positions.len()).unwrap_or_default()
    }

    fn having(&self, mark: &Mark<'a>) -> &[usize] {
        self.by_mark.get(mark).map_or(&[], Vec::as_slice)
    }
}
