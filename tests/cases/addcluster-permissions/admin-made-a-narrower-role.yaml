# The account need not be able to manage the whole cluster.
expect: quiet
user: installer
cluster:
  - {base: add-cluster-role, rules: [{apiGroups: [""], resources: [secrets, serviceaccounts], verbs: ["*"]}]}
  - {base: add-cluster-binding}
write: {base: add-cluster-job}
