# A first install only creates the account, and the Job patches it with its own permissions.
expect: warn
user: installer
cluster:
  - {base: add-cluster-installer-binding}
  - base: add-cluster-installer-role
    rules: [{apiGroups: ["*"], resources: ["*"], verbs: [create, get, bind, escalate]}]
write:
  helmRelease:
    objects:
      - {base: add-cluster-account}
      - {base: add-cluster-role}
      - {base: add-cluster-binding}
      - {base: add-cluster-config}
      - {base: add-cluster-secret}
      - {base: add-cluster-job}
