# The CRD shows that Argo Rollouts is installed.
expect: quiet
cluster: [{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: rollouts.argoproj.io}}]
write:
  helmRelease:
    objects:
      - {apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: web}}
