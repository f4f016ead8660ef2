# The release brings a ServiceAccount that the requester may not create.
expect: deny
user: installer
cluster:
  - {base: add-cluster-installer-binding}
  - base: add-cluster-installer-role
    rules: [{apiGroups: ["*"], resources: [clusterroles, clusterrolebindings, configmaps, jobs, secrets], verbs: ["*"]}]
write:
  helmRelease:
    objects:
      - {base: add-cluster-account}
      - {base: add-cluster-role}
      - {base: add-cluster-binding}
      - {base: add-cluster-config}
      - {base: add-cluster-secret}
      - {base: add-cluster-job}
