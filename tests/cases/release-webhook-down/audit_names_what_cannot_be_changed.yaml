expect: warn
audit: true
cluster:
  - {base: guard, webhooks: [{base: guard-webhook, rules: [{apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [UPDATE]}]}]}
  - {base: deployment}
