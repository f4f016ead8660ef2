# The API server creates nothing in a namespace that is being deleted.
expect: deny
cluster: [{apiVersion: v1, kind: Namespace, metadata: {name: tools, deletionTimestamp: "2026-01-01T00:00:00Z"}}]
write: {helmRelease: {objects: [{base: settings, metadata: {namespace: tools}}]}}
