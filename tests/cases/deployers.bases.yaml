flux-namespace: {apiVersion: v1, kind: Namespace, metadata: {name: flux-system}}

# It applies the folder `apps`.
flux-apps:
  apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {name: apps, namespace: flux-system}
  spec: {path: ./apps, prune: true, sourceRef: {kind: GitRepository, name: flux-system}}

flux-infra:
  base: flux-apps
  metadata: {name: infra}
  spec: {path: ./infra}

# It applies the folder `apps`.
argo-apps:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata: {name: apps}
  spec:
    project: default
    source: {repoURL: "https://git.example.test/infra", path: apps}
    destination: {server: "https://kubernetes.default.svc", namespace: default}

argo-infra:
  base: argo-apps
  metadata: {name: infra}
  spec: {source: {path: infra}}

remote-chart-application:
  base: argo-apps
  metadata: {name: postgres}
  spec: {source: {repoURL: "https://charts.example.test", path: null, chart: postgres, targetRevision: 1.0.0}}

admin-binding:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: admin}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
  subjects: [{kind: ServiceAccount, name: maker, namespace: default}]

elsewhere: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}}
shop-namespace: {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
changed-job: {base: job, spec: {template: {spec: {containers: [{name: web, image: "web:2"}]}}}}
release-build-failed-example: {onlyInFiles: true, repository: true}
