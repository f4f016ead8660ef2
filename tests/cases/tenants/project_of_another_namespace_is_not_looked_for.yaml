# The user may list no AppProject, so the verdict does not show which there are.
rule: release-dependency-missing
expect: quiet
user: tenant
write:
  helmRelease:
    objects:
      - apiVersion: argoproj.io/v1alpha1
        kind: Application
        metadata: {name: shop}
        spec: {project: payments, source: {repoURL: "https://git.example.test/shop", path: web}}
cluster:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: appprojects.argoproj.io}
    spec:
      group: argoproj.io
      scope: Namespaced
      names: {kind: AppProject, plural: appprojects}
      versions: [{name: v1alpha1, served: true}]
