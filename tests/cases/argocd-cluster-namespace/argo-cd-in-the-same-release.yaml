# The release brings an Argo CD of its own.
expect: quiet
cluster: [{base: argocd-server-service}]
write:
  helmRelease:
    objects:
      - {base: argocd-server-service, metadata: {namespace: default}}
      - {base: cluster-secret}
