# The cluster has no CRD for the release's Rollout.
expect: warn
write:
  helmRelease:
    objects:
      - {apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: web}}
