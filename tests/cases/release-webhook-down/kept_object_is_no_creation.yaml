# The object is there, so a webhook on CREATE is not called.
expect: quiet
cluster:
  - {base: guard, webhooks: [{base: guard-webhook, rules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}]}]}
  - {base: settings}
write: {helmRelease: {objects: [{base: settings}]}}
