# A Service that the release brings counts as present.
expect: quiet
fixtures: [argo-cd]
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.22.2
    objects:
      - base: runtime-helm-hook
        data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {server: {svc: argocd}}}}}}
      - base: argo-cd-service
        metadata: {name: argocd, labels: {app.kubernetes.io/component: server}}
        spec: {ports: [{port: 80}]}
