# A RoleBinding gives nothing outside its namespace.
expect: warn
cluster: [{apiVersion: v1, kind: Namespace, metadata: {name: tools}}]
write:
  helmRelease:
    objects: [{base: web}, {base: maker-role, metadata: {namespace: tools}}, {base: maker-binding, metadata: {namespace: tools}}]
