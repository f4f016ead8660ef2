# The release creates the namespace.
expect: quiet
write:
  helmRelease:
    objects:
      - {apiVersion: v1, kind: Namespace, metadata: {name: agents}}
      - {base: add-cluster-config, metadata: {namespace: agents}}
      - {base: add-cluster-secret, metadata: {namespace: agents}}
      - {base: add-cluster-job, metadata: {namespace: agents}}
