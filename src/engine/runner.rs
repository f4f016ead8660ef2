//! Builds the views of an install's parts, and runs one rule on one view.

use std::sync::Arc;

use super::Engine;
use super::skips::Skips;
use crate::finding::{Basis, Finding, Mode};
use crate::formats::json::{Json, Path};
use crate::formats::placeholder;
use crate::install::{Content, Extent, Install, Member, OldObjects, Part};
use crate::k8s::Object;
use crate::model::producers;
use crate::rules::{Context, Group, Input, Observed, Offline, Parts, Rule, Trigger, View, WORKLOADS};
use crate::unknown::{Cause, Unknown};
use crate::world::{Fact, FactSource, Lookups, World};

/// All that one round needs in order to run rules on one install.
#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub engine: Engine<'a>,
    pub install: &'a Install,
    pub lookups: &'a Lookups<'a>,
    pub world: World<'a>,
    /// The skips that hold for the whole install.
    pub skips: &'a Skips,
}

/// One part of an install, ready for its rules.
pub struct Prepared {
    pub part: Part,
    /// Each view, with the position of its group in the rule set.
    pub views: Vec<(usize, Box<dyn View>)>,
    /// Why a view could not be built.
    pub unreadable: Vec<Unknown>,
    /// The skips that hold for this part alone.
    pub skips: Skips,
    /// Whether a view rests on something that the readers of the request's namespace may not learn.
    pub is_private: bool,
}

/// Answers a rule's questions about the parts of the install.
struct PartsFor<'a> {
    runner: &'a Runner<'a>,
    /// `None` while a view is being built.
    rule: Option<&'a Rule>,
}

impl<'a> Runner<'a> {
    pub fn new(engine: Engine<'a>, install: &'a Install, lookups: &'a Lookups<'a>, skips: &'a Skips) -> Self {
        let world = World::new(lookups, engine.request, install).with_workloads(WORKLOADS);
        Self { engine, install, lookups, world, skips }
    }

    /// Builds the views of `part` for the groups that are `wanted`. `repaired` stands in for a member's own object.
    pub fn prepare(&self, part: Part, repaired: Option<&Arc<Object>>, wanted: impl Fn(&Group) -> bool) -> Prepared {
        let mut prepared =
            Prepared { part, views: Vec::new(), unreadable: Vec::new(), skips: Skips::default(), is_private: false };
        let mut object = repaired.cloned();
        let groups = self.engine.config.rules.groups().iter().enumerate();
        for (position, group) in groups.filter(|(_, group)| wanted(group)) {
            let Some(input) = self.triggered_input(group, part, &mut object) else { continue };
            let parts = PartsFor { runner: self, rule: None };
            let world = self.world.limited_to(&group.view_type.reads);
            let context = Context::new(world, self.install, &self.engine.config.settings, part, &parts);
            // Every finding of the group rests on its view, so a view takes only the nodes from the cache.
            let (views, dependencies) = self.lookups.track(|| (group.view_type.build)(input, &context));
            prepared.is_private |= dependencies.is_private;
            match self.lookups.confirm(dependencies.trusting_nodes()).and(views) {
                Ok(views) => prepared.views.extend(views.into_iter().map(|view| (position, view))),
                Err(unknown) => prepared.unreadable.push(unknown),
            }
        }
        for (_, view) in &prepared.views {
            prepared.skips.add(view.skipped_rules());
        }
        if let Some(member) = self.member(part).filter(|_| !prepared.views.is_empty()) {
            prepared.skips.add_annotation(member);
        }
        prepared
    }

    /// A member is parsed into `object` only if its kind triggers some rule.
    fn triggered_input<'o>(&self, group: &Group, part: Part, object: &'o mut Option<Arc<Object>>) -> Option<Input<'o>>
    where
        'a: 'o,
    {
        let install = self.install;
        let mut triggers = group.view_type.triggers.iter();
        match part {
            Part::Chart => {
                let release = install.release.as_deref()?;
                triggers.any(|trigger| matches!(trigger, Trigger::Chart)).then_some(Input::Chart(release))
            }
            Part::Document(position) => {
                let document = &install.documents[position];
                let is_triggered = triggers.any(|trigger| match trigger {
                    Trigger::Values { title, .. } | Trigger::Text { title, .. } => *title == document.title,
                    Trigger::ChartInFiles => matches!(document.content, Content::Chart(..)),
                    Trigger::BuildFault => document.is_build_fault(),
                    _ => false,
                });
                is_triggered.then_some(Input::Document(document))
            }
            Part::Whole => {
                let is_triggered = triggers.any(|trigger| match trigger {
                    Trigger::Whole(objects) => {
                        install.members.has_kind(&objects.kind)
                            && (objects.is_judged_alone || install.extent == Extent::Whole)
                    }
                    Trigger::AnyInstall => true,
                    _ => false,
                });
                is_triggered.then_some(Input::Whole)
            }
            Part::Member(position) => {
                let member = &install.members[position];
                let is_triggered = triggers.any(|trigger| match trigger {
                    Trigger::Object(objects) if member.key.is(&objects.kind) => {
                        (objects.condition)(object.get_or_insert_with(|| member.read()))
                    }
                    _ => false,
                });
                object.as_ref().filter(|_| is_triggered).map(Input::Object)
            }
        }
    }

    /// The rules that judge the prepared views, each with its view.
    pub fn rules_for<'p>(
        &self,
        prepared: &'p Prepared,
    ) -> impl Iterator<Item = (&'a Rule, &'p dyn View)> + use<'a, 'p> {
        let rules = &self.engine.config.rules;
        prepared
            .views
            .iter()
            .flat_map(move |(group, view)| rules.in_group(&rules.groups()[*group]).map(move |rule| (rule, &**view)))
    }

    /// `own_skips` are those of the part itself.
    pub fn mode(&self, rule: &Rule, part: Part, own_skips: &Skips) -> Mode {
        if self.is_excused(rule, part, own_skips) { Mode::Off } else { self.configured_mode(rule, part) }
    }

    /// A rule on the whole install runs if it is on for any namespace, since its members can be in several.
    pub fn runs(&self, rule: &Rule, part: Part, own_skips: &Skips) -> bool {
        match part {
            _ if self.offline(rule) == Offline::Idle => false,
            Part::Whole => self.engine.config.may_run(rule) && !self.is_excused(rule, part, own_skips),
            _ => self.mode(rule, part, own_skips) != Mode::Off,
        }
    }

    /// With anything more to go by than the input, every rule runs and lists its gaps.
    fn offline(&self, rule: &Rule) -> Offline {
        if self.engine.request.fact_source == FactSource::Files { rule.offline } else { Offline::ListsGaps }
    }

    pub fn configured_mode(&self, rule: &Rule, part: Part) -> Mode {
        self.engine.config.mode_in(rule, self.namespace_of(part))
    }

    /// Whether `warnOnly` holds there.
    pub fn is_observing(&self, rule: &Rule, part: Part) -> bool {
        self.engine.config.is_observing(rule, self.namespace_of(part))
    }

    /// Cluster-scoped objects use the release's namespace.
    fn namespace_of(&self, part: Part) -> &str {
        let own = match part {
            Part::Member(position) => &self.install.members[position].key.namespace,
            Part::Document(position) => self.install.documents[position].namespace(),
            Part::Chart | Part::Whole => "",
        };
        let of_release = self.install.release.as_ref().map_or("", |release| &release.owner.namespace);
        if own.is_empty() { of_release } else { own }
    }

    fn is_excused(&self, rule: &Rule, part: Part, own_skips: &Skips) -> bool {
        let config = self.engine.config;
        let is_skipped = self.skips.contains(&rule.id) || own_skips.contains(&rule.id);
        let is_exempt = match part {
            Part::Member(position) => {
                let key = &self.install.members[position].key;
                config.exempts(&rule.id, &key.namespace, &key.name)
            }
            Part::Document(position) => config.exempts(&rule.id, self.install.documents[position].namespace(), ""),
            // Any object can claim an owner, so only a release's own record counts.
            Part::Chart | Part::Whole => self
                .install
                .release
                .as_ref()
                .is_some_and(|release| config.exempts(&rule.id, &release.owner.namespace, &release.owner.name)),
        };
        is_exempt || (is_skipped && !config.forbids_skip)
    }

    /// What `rule` says about `view`. A finding on a placeholder comes back as an unknown.
    pub fn check(&self, rule: &Rule, view: &dyn View, part: Part, patches_write: bool) -> Observed {
        let parts = PartsFor { runner: self, rule: Some(rule) };
        let offline = self.offline(rule);
        let mut world = self.world.limited_to(&rule.reads);
        if offline == Offline::Suspects {
            world = world.suspecting(self.install, producers::is_suspect);
        }
        let mut context = Context::new(world, self.install, &self.engine.config.settings, part, &parts);
        context.patches_write = patches_write;
        let unfilled_before = self.lookups.unfilled_answers.get();
        let outcome = rule.check(view, &mut context);
        let has_read_placeholder = self.lookups.unfilled_answers.get() > unfilled_before;
        context.known(outcome);

        let Observed { mut findings, unknowns } = context.into_observed();
        let mut unknowns: Vec<_> = unknowns.into_iter().map(|(part, unknown)| (part, view.masked(unknown))).collect();
        for (part, finding) in findings.extract_if(.., |(part, finding)| self.is_on_placeholder(*part, finding)) {
            unknowns.push((part, Unknown::because(format!("{} holds a placeholder", finding.location.path))));
        }
        for (part, finding) in &mut findings {
            let is_suspicion = offline == Offline::Suspects && finding.basis == Basis::Absence;
            if is_suspicion || has_read_placeholder || self.may_rest_on_placeholder(*part, finding) {
                finding.basis = finding.basis.max(Basis::Doubt);
            }
        }
        if offline != Offline::ListsGaps {
            unknowns.retain(|(_, unknown)| matches!(unknown.cause, Cause::TooLarge | Cause::TimedOut));
        }
        Observed { findings, unknowns }
    }

    /// Like [`Self::check`], but a denial or a report of something missing is unknown until it has been read live.
    ///
    /// Also tells whether the rule read something that the readers of the request's namespace may not learn.
    pub fn check_live(&self, rule: &Rule, view: &dyn View, part: Part) -> (Observed, bool) {
        let (observed, dependencies) = self.lookups.track(|| self.check(rule, view, part, false));
        let is_private = dependencies.is_private;
        let may_deny = |(part, finding): &(Part, Finding)| {
            finding.basis <= Basis::Absence && matches!(self.configured_mode(rule, *part), Mode::Deny | Mode::Fix)
        };
        let reports_missing = |(_, finding): &(Part, Finding)| matches!(finding.basis, Basis::Absence | Basis::Awaited);
        let confirmed = if observed.findings.iter().any(may_deny) {
            self.lookups.confirm(dependencies)
        } else if observed.findings.iter().any(reports_missing) {
            self.lookups.confirm(dependencies.trusting_nodes())
        } else {
            Ok(())
        };
        match confirmed {
            Ok(()) => (observed, is_private),
            Err(unknown) => (Observed { findings: Vec::new(), unknowns: vec![(part, unknown)] }, is_private),
        }
    }

    fn is_on_placeholder(&self, part: Part, finding: &Finding) -> bool {
        let member = self.member(part).filter(|_| self.install.may_hold_placeholders());
        let Some(object) = member.map(Member::read) else { return false };
        placeholder::is_in_field(finding.location.full_path().value_in(&object), &object)
    }

    /// A finding may rest on the namespace, or on a field beside its own, such as a reference's name beside its key.
    fn may_rest_on_placeholder(&self, part: Part, finding: &Finding) -> bool {
        let Some(member) = self.member(part).filter(|_| self.install.may_hold_placeholders()) else { return false };
        let path = finding.location.full_path();
        // The fields at the top of a spec, and labels and annotations, have little to do with each other.
        let parent = path.segments().split_last().map(|(_, parent)| parent).filter(|parent| parent.len() > 2);
        let has_unfilled_sibling = parent.is_some_and(|parent| {
            let (parent, object) = (Path::default().followed_by(parent.iter().cloned()), member.read());
            parent
                .value_in(&object)
                .entries()
                .any(|(key, value)| key != "image" && placeholder::is_in_text(value.text()))
        });
        has_unfilled_sibling || (finding.basis == Basis::Absence && placeholder::is_in_text(&member.key.namespace))
    }

    pub fn member(&self, part: Part) -> Option<&'a Member> {
        if let Part::Member(position) = part { Some(&self.install.members[position]) } else { None }
    }

    /// The object that a member replaces.
    pub fn old_object(&self, part: Part) -> Fact {
        let Some(member) = self.member(part) else { return Ok(None) };
        match &self.install.previous.objects {
            OldObjects::Given(old) => Ok(Some(old.clone())),
            // Helm deletes a hook before it creates it again.
            _ if member.timing.is_hook() => self.in_previous_revision(member),
            OldObjects::None => Ok(None),
            OldObjects::InCluster => match self.stored(member) {
                Err(unknown) if unknown.is_refusal() && self.install.release.is_some() => {
                    self.in_previous_revision(member)
                }
                stored => stored,
            },
        }
    }

    fn stored(&self, member: &Member) -> Fact {
        let Some(kind) = self.engine.config.rules.kind_of(&member.key) else { return Ok(None) };
        let in_own_version = kind.in_version(member.read()["apiVersion"].text());
        let kind = in_own_version.as_ref().unwrap_or(kind);
        self.lookups.live(|| self.world.stored().get(kind, &member.key.namespace, &member.key.name))
    }

    fn in_previous_revision(&self, member: &Member) -> Fact {
        let Some(previous) = self.install.previous.release.as_ref().map_err(Unknown::clone)? else { return Ok(None) };
        let mut namesakes = previous.objects.with_key(&member.key);
        Ok(namesakes.find(|old| old.timing.is_hook() == member.timing.is_hook()).map(Member::read))
    }
}

impl Parts for PartsFor<'_> {
    fn old_object(&self, part: Part) -> Fact {
        self.runner.old_object(part)
    }

    fn is_judged(&self, part: Part) -> bool {
        let mut skips = Skips::default();
        if let Some(member) = self.runner.member(part) {
            skips.add_annotation(member);
        }
        self.rule.is_none_or(|rule| self.runner.mode(rule, part, &skips) != Mode::Off)
    }
}
