# Helm creates the Namespace with the manifest, after the hook has failed.
expect: warn
write:
  helmRelease:
    objects: [{base: setup-hook, metadata: {namespace: tools}}, {apiVersion: v1, kind: Namespace, metadata: {name: tools}}]
