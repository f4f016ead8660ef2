# Helm sends a List after the kinds that it knows.
expect: deny
write:
  helmRelease:
    objects:
      - {base: settings, metadata: {namespace: tools}}
      - {apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Namespace, metadata: {name: tools}}]}
