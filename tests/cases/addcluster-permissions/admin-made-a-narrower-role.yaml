# The account need not be able to manage the whole cluster.
expect: quiet
user: installer
cluster:
  - {base: add-cluster-role, rules: [{apiGroups: [""], resources: [secrets, serviceaccounts], verbs: ["*"]}]}
  - {base: add-cluster-binding}
  - {base: add-cluster-config}
  - {base: add-cluster-secret}
write: {base: add-cluster-job}
