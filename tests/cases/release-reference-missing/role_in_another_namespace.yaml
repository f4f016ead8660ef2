# A RoleBinding gives nothing outside its namespace.
expect: warn
write:
  helmRelease:
    objects: [{base: web}, {base: maker-role, metadata: {namespace: tools}}, {base: maker-binding, metadata: {namespace: tools}}]
