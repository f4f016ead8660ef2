# The release brings the project, in another namespace than the Application.
expect: quiet
cluster:
  - {base: app-project-crd}
  - {apiVersion: v1, kind: Namespace, metadata: {name: argocd}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
write:
  helmRelease:
    objects:
      - {base: payments-application, metadata: {namespace: shop}}
      - {base: payments-project}
