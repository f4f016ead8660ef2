# The namespace selector sees only where the release is stored.
rule: release-reference-missing
expect: quiet
cluster: [{apiVersion: v1, kind: Namespace, metadata: {name: sandbox, labels: {forecheck.dev/ignore: "true"}}}]
write: {helmRelease: {objects: [{base: web, metadata: {namespace: sandbox}}]}}
