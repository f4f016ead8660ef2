# A mirror keeps upstream's path and tags.
expect: deny
fixtures: [argo-cd]
cluster:
  - base: argo-cd-server
    spec:
      template:
        spec: {containers: [{name: argocd-server, image: 'mirror.example.test/quay/argoproj/argocd:v1.8.7'}]}
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.22.2
    objects: [{base: runtime-helm-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}]
