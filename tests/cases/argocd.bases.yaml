argocd-example:
  fixtures: [crds]

argocd-cluster-namespace-example:
  cluster:
    - {apiVersion: v1, kind: Namespace, metadata: {name: argocd}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: team-a}}

argocd-manual-sync-example:
  base: argocd-example
  config: {rules: {argocd-manual-sync: warn}}

cluster-secret:
  apiVersion: v1
  kind: Secret
  metadata:
    name: staging
    labels: {argocd.argoproj.io/secret-type: cluster}
  stringData: {name: staging, server: "https://staging.example.test:6443", config: '{"bearerToken": "planted-token"}'}

application:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata: {name: runners}
  spec:
    source: {repoURL: "https://git.example.test/infra", path: runners}
    destination: {name: in-cluster, namespace: default}

remote-application:
  base: application
  spec:
    destination: {name: null, server: "https://staging.example.test:6443/", namespace: nowhere}

set-application:
  base: application
  spec:
    source:
      chart: gha-runner-scale-set
      targetRevision: 0.14.2
      helm: {valuesObject: {base: set-values}}

pruning-set-application:
  base: set-application
  spec:
    syncPolicy: {automated: {prune: true}}

controller-application:
  base: application
  spec:
    source: {chart: gha-runner-scale-set-controller, targetRevision: 0.14.2}
    syncPolicy: {syncOptions: [ServerSideApply=true]}

argocd-settings:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: argocd-cm}

argocd-server-service:
  apiVersion: v1
  kind: Service
  metadata:
    name: argocd-server
    namespace: argocd
    labels: {app.kubernetes.io/part-of: argocd, app.kubernetes.io/component: server}
  spec: {ports: [{port: 80}]}

argocd-server-deployment:
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: argocd-server
    labels: {app.kubernetes.io/part-of: argocd, app.kubernetes.io/component: server}
  spec: {template: {spec: {containers: [{name: server, image: "quay.io/argoproj/argocd:v2.14.0"}]}}}

sealed-secret-crd:
  base: widget-crd
  metadata: {name: sealedsecrets.bitnami.com}
  spec:
    group: bitnami.com
    names: {kind: SealedSecret, plural: sealedsecrets}
    versions: [{name: v1alpha1, served: true, storage: true}]
