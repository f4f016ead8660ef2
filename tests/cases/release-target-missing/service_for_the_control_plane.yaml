# A managed cluster hides these pods.
expect: quiet
write:
  helmRelease:
    objects:
      - {base: deployment, metadata: {namespace: kube-system}}
      - {base: web-service, metadata: {namespace: kube-system}, spec: {selector: {app: kube-scheduler}}}
