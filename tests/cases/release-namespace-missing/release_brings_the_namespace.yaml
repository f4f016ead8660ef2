# Helm creates namespaces before the other objects of the manifest.
expect: quiet
write: {helmRelease: {objects: [{apiVersion: v1, kind: Namespace, metadata: {name: tools}}, {base: settings, metadata: {namespace: tools}}]}}
