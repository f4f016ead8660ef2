rule: argocd-rollouts-missing
expect: warn
config: {rules: {argocd-rollouts-missing: deny}}
old: &application
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata: {name: shop}
  spec: {project: default, destination: {server: "https://kubernetes.default.svc", namespace: default}}
write:
  <<: *application
  status: {resources: [{group: argoproj.io, version: v1alpha1, kind: Rollout, name: web, namespace: default}]}
