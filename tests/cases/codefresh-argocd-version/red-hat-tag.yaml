# Red Hat tags its image with the operator's version.
expect: quiet
fixtures: [argo-cd]
cluster:
  - base: argo-cd-server
    spec:
      template:
        spec:
          containers: [{name: argocd-server, image: 'registry.redhat.io/openshift-gitops-1/argocd-rhel8:v1.15.0'}]
write:
  helmRelease:
    chart: gitops-runtime
    version: 0.22.2
    objects: [{base: runtime-helm-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}]
