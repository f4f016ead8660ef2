# A requester who holds all of the role needs no escalate.
expect: warn
user: installer
cluster:
  - {base: add-cluster-installer-binding}
  - base: add-cluster-installer-role
    rules: [{apiGroups: ["*"], resources: ["*"], verbs: [create, get, patch]}]
  - {base: add-cluster-config}
  - {base: add-cluster-secret}
write:
  helmRelease:
    objects:
      - {base: add-cluster-role, rules: [{apiGroups: [""], resources: ["*"], verbs: [get]}]}
      - {base: add-cluster-binding}
      - {base: add-cluster-job}
