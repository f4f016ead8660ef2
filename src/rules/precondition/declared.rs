//! The view of all that is declared for an install, with the operator's paths filled in.

use serde_json::Value;

use super::declaration::Declaration;
use super::document::{self, KEY, LABEL, LABEL_VALUE, Preconditions};
use super::format::Requirement;
use super::template::Filled;
use crate::finding::Finding;
use crate::formats::json::Path;
use crate::install::release::WITHOUT_VALUES;
use crate::install::{Content, Document, Extent, Install, Member, Phase, Release, Step};
use crate::k8s::{kind, selector};
use crate::rules::{Context, Input, Objects, Outcome, Trigger, View};
use crate::unknown::Unknown;

/// What authors who are not trusted may declare in one install.
const MAX_DOCUMENTS: usize = 50;
const MAX_REQUIREMENTS: usize = 250;

pub struct Declared(pub Vec<Demands>);

/// What one author declares for one part of the install.
pub struct Demands {
    pub author: Author,
    /// The position of the member that it is about, if it is about one.
    pub member: Option<usize>,
    /// The namespace of what a requirement names, unless it gives another.
    pub namespace: String,
    /// The field in which its paths start.
    pub within: Path,
    pub requirements: Vec<(Path, Requirement)>,
    pub mistakes: Vec<Finding>,
    pub unknowns: Vec<Unknown>,
}

pub enum Author {
    /// Whoever wrote the ConfigMap or the document.
    Chart,
    /// With the name of the declaration.
    Operator(String),
}

impl View for Declared {
    fn triggers() -> Vec<Trigger> {
        let holders = Objects::of(kind::CONFIG_MAP).when(document::is_holder);
        vec![
            Trigger::Whole(holders.labelled(selector::having(&[(LABEL, &[LABEL_VALUE])]))),
            Trigger::Values { title: "preconditions", recognises: document::is_document },
            Trigger::Chart,
            Trigger::ChartInFiles,
        ]
    }

    fn of(input: Input<'_>, context: &Context<'_>) -> Result<Vec<Self>, Unknown> {
        let declarations = &context.settings.preconditions;
        let all: Vec<Demands> = match input {
            Input::Whole => {
                in_config_maps(context).into_iter().chain(on_members(declarations, context.install)).collect()
            }
            Input::Chart(release) => {
                let Release { chart_name, chart_version, values, shows_values, owner, .. } = release;
                on_chart(chart_name, chart_version, shows_values.then_some(values), &owner.namespace, context)
            }
            Input::Document(Document { content: Content::Chart(release, version), .. }) => {
                on_chart(&release.chart, version, Some(&release.values.shown), &release.namespace, context)
            }
            Input::Document(document) => {
                let preconditions = document.values().map(|value| Preconditions::read(value, true));
                vec![Demands::of_chart(preconditions.unwrap_or_default(), document.namespace())]
            }
            Input::Object(_) => Vec::new(),
        };
        Ok(if all.is_empty() { Vec::new() } else { vec![Self(all)] })
    }
}

impl Declared {
    /// Runs `check` on each, and has its findings point at the member that it is about.
    pub fn each(&self, context: &mut Context<'_>, check: impl Fn(&Demands, &mut Context<'_>) -> Outcome) -> Outcome {
        for demands in &self.0 {
            match demands.member {
                Some(position) => context.about_member(position, |context| check(demands, context)),
                None => check(demands, context)?,
            }
        }
        Ok(())
    }
}

impl Demands {
    fn new(author: Author, namespace: &str) -> Self {
        Self {
            author,
            member: None,
            namespace: namespace.to_owned(),
            within: Path::default(),
            requirements: Vec::new(),
            mistakes: Vec::new(),
            unknowns: Vec::new(),
        }
    }

    fn of_chart(preconditions: Preconditions, namespace: &str) -> Self {
        let Preconditions { requirements, mistakes, unfilled } = preconditions;
        let unknowns = unfilled.iter().map(|path| Unknown::because(format!("{path} holds a placeholder"))).collect();
        Self { requirements, mistakes, unknowns, ..Self::new(Author::Chart, namespace) }
    }

    /// `root` is `None` where the values are not known.
    fn filled(declaration: &Declaration, root: Option<&Value>, namespace: &str, may_hold_placeholders: bool) -> Self {
        let mut demands = Self::new(Author::Operator(declaration.name.clone()), namespace);
        for (index, template) in declaration.templates.iter().enumerate() {
            if root.is_none() && !template.paths.is_empty() {
                demands.unknowns.push(Unknown::because(WITHOUT_VALUES));
                continue;
            }
            for filled in template.fill(root.unwrap_or(&Value::Null), may_hold_placeholders) {
                match filled {
                    Filled::Ready(origin, mut requirement) => {
                        requirement.severity = requirement.severity.or(declaration.severity);
                        let path =
                            origin.unwrap_or_else(|| Path::from("requires").index(index).key(template.type_name));
                        demands.requirements.push((path, *requirement));
                    }
                    Filled::Invalid(mistake) => {
                        let remedy =
                            format!("So the cluster's precondition {} is not judged for this value.", declaration.name);
                        demands.mistakes.push(Finding::new(mistake.path, mistake.problem, remedy));
                    }
                    Filled::Unknown(unknown) => demands.unknowns.push(unknown),
                }
            }
        }
        demands
    }

    /// The step of its ConfigMap, if that is a hook which runs before the rest of the install.
    pub fn hook_step<'a>(&self, install: &'a Install) -> Option<&'a Step> {
        let position = self.member.filter(|_| matches!(self.author, Author::Chart) && install.has_writes())?;
        install.members[position].timing.steps.first().filter(|step| matches!(step, Step::PreHook(_)))
    }

    /// Whether what it requires may be the next write, since its ConfigMap is written alone.
    pub fn arrives_early(&self, install: &Install) -> bool {
        matches!(self.author, Author::Chart) && install.extent == Extent::Partial && install.phase != Phase::Running
    }
}

/// What `declarations` demand of the members whose kind they match.
pub fn on_members(declarations: &[Declaration], install: &Install) -> Vec<Demands> {
    let mut all = Vec::new();
    for (position, member) in install.members.applied() {
        let mut object = None;
        for declaration in declarations.iter().filter(|declaration| declaration.matches_object(&member.key)) {
            let object = object.get_or_insert_with(|| member.read());
            let demands =
                Demands::filled(declaration, Some(object), &member.key.namespace, install.may_hold_placeholders());
            all.push(Demands { member: Some(position), ..demands });
        }
    }
    all
}

fn on_chart(name: &str, version: &str, values: Option<&Value>, namespace: &str, context: &Context<'_>) -> Vec<Demands> {
    let all = context.settings.preconditions.iter();
    let fill = |declaration| Demands::filled(declaration, values, namespace, context.install.may_hold_placeholders());
    all.filter(|declaration| declaration.matches_chart(name, version, namespace)).map(fill).collect()
}

fn in_config_maps(context: &Context<'_>) -> Vec<Demands> {
    let install = context.install;
    let may_hold_document = |member: &Member| member.key.is(kind::CONFIG_MAP) && member.may_mention(LABEL);
    let mut all: Vec<Demands> = Vec::new();
    let mut requirements = 0;
    for (position, member) in install.members.applied().filter(|(_, member)| may_hold_document(member)) {
        let config_map = member.read();
        if !document::is_holder(&config_map) {
            continue;
        }
        let preconditions = Preconditions::in_config_map(&config_map, install.may_hold_placeholders());
        requirements += preconditions.requirements.iter().map(|(_, it)| it.need.leaves().len()).sum::<usize>();
        let mut demands = Demands {
            member: Some(position),
            within: Path::from("data").key(KEY),
            ..Demands::of_chart(preconditions, &member.key.namespace)
        };
        if context.request.limits_authors() && (all.len() == MAX_DOCUMENTS || requirements > MAX_REQUIREMENTS) {
            let problem = format!(
                "the install declares more than the limit of {MAX_DOCUMENTS} documents or {MAX_REQUIREMENTS} \
                 requirements."
            );
            demands.requirements.clear();
            demands.mistakes =
                vec![Finding::new("requires", problem, "This document and those after it are not judged.")];
            all.push(demands);
            break;
        }
        all.push(demands);
    }
    all
}
