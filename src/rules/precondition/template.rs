//! A requirement of the operator's, whose fields may be read from the chart's values or from the object.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::fields::ANY;
use super::format::{self, Fields, Readable, Requirement, WrittenRequirement};
use super::value_path::{ValuePath, is_one_of, is_set};
use crate::formats::json::typed::{self, Mistake};
use crate::formats::json::{Json, Path};
use crate::formats::placeholder;
use crate::k8s::names;
use crate::unknown::Unknown;

/// The most items that one requirement walks in one object.
const MAX_TURNS: usize = 1_000;

#[derive(JsonSchema)]
pub struct Templated;

impl Fields for Templated {
    type Of<T: Readable> = OrFrom<T>;
    type Conditions = Conditions;
}

// Reading it only checks what is written, since a template keeps the text.
#[derive(JsonSchema)]
#[schemars(untagged, inline)]
pub enum OrFrom<T> {
    Given(T),
    From(#[expect(dead_code, reason = "the schema needs its type")] Origin),
}

/// The value under a path of the chart's values, or of the object.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Origin {
    from: ValuePath,
    /// The value to use if the path is not set. Without one, the requirement is then skipped.
    default: Option<Value>,
}

impl Origin {
    fn of(written: &Value) -> Option<Self> {
        written.get("from").and_then(|_| Self::deserialize(written).ok())
    }
}

type Conditions = BTreeMap<ValuePath, Value>;

impl<'de, T: Readable> Deserialize<'de> for OrFrom<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let read = if value.get("from").is_some() {
            typed::read(&value).map(Self::From)
        } else {
            typed::read(&value).map(Self::Given)
        };
        read.map_err(|mistake| match mistake.problem.as_str() {
            problem if value.is_object() && problem.starts_with(typed::WRONG_TYPE) => {
                D::Error::custom("expected a value, or a map with the key `from`.")
            }
            problem => D::Error::custom(problem),
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Template {
    /// The requirement without its conditions.
    pub written: Value,
    pub type_name: &'static str,
    when: Conditions,
    unless: Conditions,
    /// Every path that it reads.
    pub paths: Vec<ValuePath>,
    /// The lists that those paths walk together.
    walk: ValuePath,
}

/// What a template makes of one item.
pub enum Filled {
    /// With the field that names what is required, if that was read from one.
    Ready(Option<Path>, Box<Requirement>),
    /// What was read is not valid for its field. The path is where it was read.
    Invalid(Mistake),
    Unknown(Unknown),
}

/// One filling-in of a template.
struct Turn<'a> {
    root: &'a Value,
    indices: &'a [usize],
    /// Each field of the requirement that was filled in, with the field that its value came from.
    origins: Vec<(Path, Path)>,
}

impl Template {
    pub fn read(value: &Value) -> Result<Self, Mistake> {
        typed::read::<WrittenRequirement<Templated>>(value)?;
        let type_name = format::type_of(value)?;
        let when = conditions(value, "when")?;
        let unless = conditions(value, "unless")?;

        let mut paths: Vec<ValuePath> = when.keys().chain(unless.keys()).cloned().collect();
        add_paths(value, &mut paths);
        let mut walk = ValuePath::default();
        for other in paths.iter().map(ValuePath::walk) {
            if other.starts_with(&walk) {
                walk = other;
            } else if !walk.starts_with(&other) {
                return Err(Mistake::at("", "the paths walk two different lists. Write one requirement for each."));
            }
        }
        let kept = value.entries().filter(|(key, _)| !matches!(key.as_str(), "when" | "unless"));
        let written = kept.map(|(key, value)| (key.clone(), value.clone())).collect::<Map<_, _>>().into();
        Ok(Self { written, type_name, when, unless, paths, walk })
    }

    /// The requirements that hold for `root`: none, one, or one for each item of the list that is walked.
    pub fn fill(&self, root: &Value, may_hold_placeholders: bool) -> Vec<Filled> {
        let turns = self.walk.turns(root);
        if turns.len() > MAX_TURNS {
            return vec![Filled::Unknown(Unknown::because(format!("a list has more than {MAX_TURNS} items")))];
        }
        let fill_one = |indices: &Vec<usize>| {
            let mut fields = self.paths.iter().map(|path| path.in_turn(indices));
            if may_hold_placeholders && let Some(field) = fields.find(|field| placeholder::is_in(field.value_in(root)))
            {
                return Some(Filled::Unknown(Unknown::because(format!("{field} holds a placeholder"))));
            }
            self.fill_turn(Turn { root, indices, origins: Vec::new() })
        };
        turns.iter().filter_map(fill_one).collect()
    }

    fn fill_turn(&self, mut turn: Turn<'_>) -> Option<Filled> {
        if !self.when.iter().all(|condition| turn.meets(condition))
            || self.unless.iter().any(|condition| turn.meets(condition))
        {
            return None;
        }
        let mut filled = self.written.clone();
        filled[self.type_name] = turn.filled(&self.written[self.type_name], &self.type_name.into())?;
        resolve_hosts(&mut filled)?;
        let origin_of = |field: &Path| {
            let origin = turn.origins.iter().find(|(own, _)| field.after(own).is_some());
            origin.or(turn.origins.first()).map(|(_, origin)| origin.clone())
        };
        let named_by = if self.written[self.type_name]["name"] == ANY { "namespace" } else { "name" };
        let origin = origin_of(&Path::from(self.type_name).key(named_by));
        // A requirement that reads no field is there because of its condition.
        let origin = origin.or_else(|| Some(self.when.keys().next_back()?.in_turn(turn.indices)));
        let details = ["port", "keys", "has"].map(|field| Path::from(self.type_name).key(field));
        let detail = turn.origins.iter().find(|(own, _)| details.iter().any(|detail| own.after(detail).is_some()));
        let detail_origin = detail.map(|(_, origin)| origin.clone());
        Some(match Requirement::read(&filled) {
            Ok(mut requirement) => {
                let mut origin = origin;
                for setting in requirement.need.settings() {
                    let field = setting.path.in_turn(turn.indices);
                    origin = Some(field.clone());
                    setting.found = (field.clone(), field.value_in(turn.root).clone());
                }
                Filled::Ready(origin, Box::new(Requirement { detail_origin, ..requirement }))
            }
            Err(mistake) => Filled::Invalid(Mistake { path: origin_of(&mistake.path).unwrap_or_default(), ..mistake }),
        })
    }
}

impl Turn<'_> {
    /// `None` if a path is not set.
    fn filled(&mut self, written: &Value, field: &Path) -> Option<Value> {
        if let Some(Origin { from, default }) = Origin::of(written) {
            let origin = from.in_turn(self.indices);
            let value = origin.value_in(self.root);
            if !is_set(value) {
                return default;
            }
            self.origins.push((field.clone(), origin));
            return Some(value.clone());
        }
        match written {
            Value::Object(map) => {
                let entries = map.iter().map(|(key, value)| Some((key.clone(), self.filled(value, &field.key(key))?)));
                entries.collect::<Option<Map<_, _>>>().map(Value::Object)
            }
            Value::Array(items) => {
                items.iter().enumerate().map(|(index, item)| self.filled(item, &field.index(index))).collect()
            }
            scalar => Some(scalar.clone()),
        }
    }

    fn meets(&self, (path, wanted): (&ValuePath, &Value)) -> bool {
        let found = path.in_turn(self.indices).value_in(self.root);
        let filled = |choice: &Value| match Origin::of(choice) {
            Some(origin) => origin.from.in_turn(self.indices).value_in(self.root).clone(),
            None => choice.clone(),
        };
        is_one_of(found, &choices(wanted).iter().map(filled).collect())
    }
}

fn choices(wanted: &Value) -> &[Value] {
    if wanted.is_array() { wanted.items() } else { std::slice::from_ref(wanted) }
}

/// Values name a Service by its host name as often as by its own. `None` for a host that may be no Service.
fn resolve_hosts(requirement: &mut Value) -> Option<()> {
    if let Some(inner) = requirement.get_mut("not") {
        return resolve_hosts(inner);
    }
    if let Some(Value::Array(all)) = requirement.get_mut("anyOf") {
        return all.iter_mut().try_for_each(resolve_hosts);
    }
    let Some(service) = requirement.get_mut("service") else { return Some(()) };
    let host = service["name"].text().to_owned();
    if !host.contains('.') || !names::is_dns_name(host.trim_end_matches('.')) {
        return Some(());
    }
    match host.split('.').collect::<Vec<_>>()[..] {
        [_, _, "svc", "clusterset", ..] => return None,
        [name, namespace, "svc", ..] => {
            service["name"] = name.into();
            service["namespace"] = namespace.into();
        }
        _ => return None,
    }
    Some(())
}

fn conditions(requirement: &Value, key: &str) -> Result<Conditions, Mistake> {
    for (path, wanted) in requirement[key].entries() {
        if choices(wanted)
            .iter()
            .any(|choice| (choice.is_object() && Origin::of(choice).is_none()) || choice.is_array())
        {
            let problem =
                "expected a value or a list of values. Write the whole path as the key, as in database.external.";
            return Err(Mistake::at(Path::from(key).key(path), problem));
        }
    }
    let conditions: Option<Conditions> =
        typed::read(&requirement[key]).map_err(|mistake| mistake.under(&key.into()))?;
    Ok(conditions.unwrap_or_default())
}

fn add_paths(written: &Value, paths: &mut Vec<ValuePath>) {
    if let Some(origin) = Origin::of(written) {
        paths.push(origin.from);
        return;
    }
    paths.extend(ValuePath::deserialize(written.at("value.path")));
    for inner in written.entries().map(|(_, value)| value).chain(written.items()) {
        add_paths(inner, paths);
    }
}
