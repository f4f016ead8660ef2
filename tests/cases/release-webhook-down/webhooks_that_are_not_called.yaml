# Each of these is dead, but is not sent the ConfigMap, or is forecheck's own.
expect: quiet
cluster:
  - base: guard
    webhooks:
      - {base: guard-webhook, namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: other}}}
      - {base: guard-webhook, objectSelector: {matchExpressions: [{key: app.kubernetes.io/managed-by, operator: NotIn, values: [Helm]}]}}
      - {base: guard-webhook, rules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [UPDATE]}]}
      - {base: guard-webhook, rules: [{apiGroups: [""], apiVersions: [v1], resources: ["*"], operations: ["*"], scope: Cluster}]}
      - {base: guard-webhook, name: runner-sets.forecheck.dev}
write: {helmRelease: {objects: [{base: settings}]}}
