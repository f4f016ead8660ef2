# A vendor's tag may follow its own numbering.
expect: warn
fixtures: [argo-cd]
cluster:
  - base: argo-cd-server
    spec: {template: {spec: {containers: [{name: argocd-server, image: 'registry.example.test/platform/cd:4.2.0'}]}}}
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.22.2
    objects: [{base: runtime-helm-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}]
