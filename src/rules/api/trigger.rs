//! What sets a rule off. The audit's lists follow from it, and a test holds the webhook configurations to it.

use serde_json::Value;

use crate::k8s::selector::Selector;
use crate::k8s::{Kind, Object};

pub enum Trigger {
    /// Each of these objects by itself.
    Object(Objects),
    /// The install as a whole, if it has an object of this kind.
    Whole(Objects),
    /// The install as a whole, whatever objects it has. Lone writes and audits are covered where other triggers reach.
    AnyInstall,
    /// The chart and values of a Helm release.
    Chart,
    /// A chart that files install, for which there is no Helm release yet.
    ChartInFiles,
    /// A fault that the build of a repository has come upon.
    BuildFault,
    /// A file that holds a chart's values. Reports call it `title`.
    Values { title: &'static str, recognises: fn(&Value) -> bool },
    /// A config file, which is recognised by its text because it may not be valid YAML.
    Text { title: &'static str, recognises: fn(&str) -> bool },
}

pub struct Objects {
    pub kind: Kind,
    /// Decides whether an object of the kind is one of these.
    pub condition: fn(&Object) -> bool,
    /// Narrows what the API server sends to the webhook and to an audit. Objects in files need not match it.
    pub labels: Selector,
    /// A field selector that narrows the audit's list.
    pub fields: String,
    /// Whether a webhook entry sends such an object when it is written alone.
    pub is_judged_alone: bool,
    pub is_audited: bool,
    /// Whether these are objects that are being deleted. An audit leaves all others of those out.
    pub are_terminating: bool,
}

impl Objects {
    pub fn of(kind: &Kind) -> Self {
        Self {
            kind: kind.clone(),
            condition: |_| true,
            labels: Selector::default(),
            fields: String::new(),
            is_judged_alone: true,
            is_audited: true,
            are_terminating: false,
        }
    }

    pub fn when(self, condition: fn(&Object) -> bool) -> Self {
        Self { condition, ..self }
    }

    pub fn labelled(self, labels: Selector) -> Self {
        Self { labels, ..self }
    }

    pub fn audited_where(self, fields: impl Into<String>) -> Self {
        Self { fields: fields.into(), ..self }
    }

    /// For objects that only matter at the moment at which they are written.
    pub fn not_audited(self) -> Self {
        Self { is_audited: false, ..self }
    }

    /// For objects that can be judged only together with the rest of their install.
    pub fn not_judged_alone(self) -> Self {
        Self { is_judged_alone: false, ..self }
    }

    /// A delete is never judged, so only an audit sees these.
    pub fn terminating(self) -> Self {
        Self { are_terminating: true, is_judged_alone: false, condition: Object::is_terminating, ..self }
    }

    pub fn includes(&self, object: &Object) -> bool {
        object.is(&self.kind) && (self.condition)(object)
    }
}

impl Trigger {
    pub fn objects(&self) -> Option<&Objects> {
        match self {
            Self::Object(objects) | Self::Whole(objects) => Some(objects),
            _ => None,
        }
    }
}
