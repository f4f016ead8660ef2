//! A user as the API server authenticates it.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default)]
pub struct User {
    pub username: String,
    pub uid: String,
    pub groups: Vec<String>,
    pub extra: BTreeMap<String, Vec<String>>,
}

impl User {
    pub fn account_name(namespace: &str, name: &str) -> String {
        ["system:serviceaccount:", namespace, ":", name].concat()
    }

    pub fn service_account(namespace: &str, name: &str) -> Self {
        let groups = vec![
            "system:authenticated".to_owned(),
            "system:serviceaccounts".to_owned(),
            ["system:serviceaccounts:", namespace].concat(),
        ];
        Self { username: Self::account_name(namespace, name), groups, ..Self::default() }
    }
}
