//! Who asks for a review, and in what circumstances.

use std::sync::Arc;

use time::OffsetDateTime;

use crate::formats::Version;
use crate::k8s::User;
use crate::k8s::schema::SchemaFolders;

#[derive(Clone, Debug)]
pub struct Request {
    /// The namespace that is written to, or the one that the command line names.
    pub namespace: String,
    pub dry_run: bool,
    /// Whether the user has asked for a dry run of each object.
    pub is_rehearsal: bool,
    /// Whether the user asks about an install that has failed, so that nothing counts as still on its way.
    pub follows_failure: bool,
    pub audience: Audience,
    /// Whether the webhook judges, whose memory is shared by all its reviews.
    pub is_admission: bool,
    /// Whether the object that is written makes pods.
    pub writes_workload: bool,
    pub fact_source: FactSource,
    /// The version of Kubernetes to judge for, where there is no cluster to ask.
    pub kube_version: Option<Version>,
    /// The schemas of the custom kinds whose CRD is not in the input.
    pub schema_folders: Arc<SchemaFolders>,
    /// Whether the caller merges the findings that have one cause, as it can across installs.
    pub merges_later: bool,
    /// The time by which certificates are judged.
    pub now: OffsetDateTime,
}

/// Who gets to see the findings, and so what they may rest on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Audience {
    /// The user of the command line, with whose own permissions every lookup is made.
    AccountHolder,
    /// The user for whom the API server is calling.
    Requester(Arc<User>),
    /// Whoever may read the Events and the reports of the request's namespace.
    Namespace,
    /// A caller that has not shown itself to be the API server.
    Anyone,
}

/// How much is known beside the install itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FactSource {
    /// Only the input files are known, so no object can be shown to be absent.
    Files,
    /// The input files are said to hold all that the cluster has.
    CompleteFiles,
    /// An API server can be asked.
    Cluster,
}

impl Request {
    pub fn requester(&self) -> Option<&User> {
        if let Audience::Requester(user) = &self.audience { Some(user) } else { None }
    }

    /// Whether forecheck reads with its own account on behalf of others, who must learn no more than they may.
    pub fn limits_authors(&self) -> bool {
        self.audience != Audience::AccountHolder
    }

    /// A request from the command line, with a cluster to ask.
    pub fn new(namespace: &str) -> Self {
        Self {
            namespace: namespace.to_owned(),
            dry_run: false,
            is_rehearsal: false,
            follows_failure: false,
            audience: Audience::AccountHolder,
            is_admission: false,
            writes_workload: false,
            fact_source: FactSource::Cluster,
            kube_version: None,
            schema_folders: Arc::default(),
            merges_later: false,
            now: OffsetDateTime::now_utc(),
        }
    }
}
