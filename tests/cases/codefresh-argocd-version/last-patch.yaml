# A bound of 3.4 takes in every 3.4.x.
expect: quiet
fixtures: [argo-cd]
cluster:
  - base: argo-cd-server
    spec: {template: {spec: {containers: [{name: argocd-server, image: 'quay.io/argoproj/argocd:v3.4.9'}]}}}
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.30.0
    objects: [{base: runtime-helm-hook, data: {values.yaml: {asYaml: {base: runtime-values-0.30}}}}]
