# Flux's helm-controller puts these labels on every object of a release.
flux-settings:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: settings, labels: {helm.toolkit.fluxcd.io/name: shop, helm.toolkit.fluxcd.io/namespace: flux-system}}

needs-postgres:
  base: declaration
  data: {preconditions.yaml: {asYaml: {base: document, requires: [{service: {name: postgres}}]}}}

invalid-service: {apiVersion: v1, kind: Service, metadata: {name: Web}, spec: {ports: [{port: 80}]}}

flux-set:
  base: runner-set
  metadata: {labels: {kustomize.toolkit.fluxcd.io/name: runners, kustomize.toolkit.fluxcd.io/namespace: flux-system}}

runners-kustomization:
  apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {name: runners, namespace: flux-system}
  status: {inventory: {entries: [{id: default_runners_actions.github.com_AutoscalingRunnerSet, v: v1alpha1}]}}
