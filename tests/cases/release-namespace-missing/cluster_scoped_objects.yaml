# The API server ignores the namespace of these.
expect: quiet
cluster: [{base: widget-crd, spec: {scope: Cluster}}]
write:
  helmRelease:
    objects: [{base: widget, metadata: {namespace: tools}}, {base: maker-role, kind: ClusterRole, metadata: {namespace: tools}}]
