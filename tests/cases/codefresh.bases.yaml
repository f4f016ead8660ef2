# Argo CD, Codefresh's platform with one account, GitHub, and an ingress controller.
codefresh-example:
  fixtures: [argo-cd, crds]
  config: {allowHosts: [g.codefresh.io, api.github.com, "*.example.test"]}
  hosts:
    - url: g.codefresh.io:443
      authorization: token-of-a-new-account
      body: query Me
      status: 200
      json: {data: {me: {id: admin, activeAccount: {base: codefresh-account, sharedConfigRepo: null}}}}
    - {url: "g.codefresh.io:443", body: query Me, status: 200, json: {data: {me: {id: admin, activeAccount: {base: codefresh-account}}}}}
    - {url: "g.codefresh.io:443", body: '"name":"production"', status: 200, json: {data: {runtime: {}}}}
    - {url: "g.codefresh.io:443", status: 200, json: {errors: [{message: runtime does not exist}]}}
    - {url: "api.github.com:443", authorization: token-with-repo, status: 200, headers: {x-oauth-scopes: repo}}
    - {url: "api.github.com:443", status: 200, headers: {x-oauth-scopes: "admin:repo_hook, repo"}}
    - {url: "runtime.example.test:443", status: 404}

codefresh-argocd-unreachable-example:
  base: codefresh-example

codefresh-ingress-unreachable-example:
  base: codefresh-example

codefresh-account:
  id: 0123456789abcdef01234567
  admins: [admin]
  gitProvider: GITHUB
  gitApiUrl: https://api.github.com
  sharedConfigRepo: https://github.com/example-org/shared

# The chart's pre-install ConfigMap, without its values.
codefresh-hook:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: helm-values-config}

runtime-values:
  global:
    codefresh: {accountId: 0123456789abcdef01234567, userToken: {token: planted-token}}
    runtime: {name: demo}
    external-argo-cd:
      server: {svc: argocd-server}
  argo-cd: {enabled: false}

# The same for a chart from 0.26.0 on.
runtime-values-0.30:
  base: runtime-values
  global:
    external-argo-cd: null
    integrations:
      argo-cd: {server: {svc: argocd-server}, repoServer: {svc: argocd-repo-server}}

# A runtime with the bundled Argo CD.
runtime-values-bundled:
  base: runtime-values
  global: {external-argo-cd: null}
  argo-cd: null

runtime-application:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata: {name: runtime}
  spec:
    source: {chart: gitops-runtime, targetRevision: 0.22.2}
    destination: {name: in-cluster, namespace: default}

runtime-helm-release:
  apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata: {name: runtime}
  spec:
    chart: {spec: {chart: gitops-runtime, version: 0.22.2}}

# The hook as Helm writes it.
runtime-helm-hook:
  base: codefresh-hook
  metadata: {annotations: {helm.sh/hook: "pre-install,pre-upgrade"}}

runtime-token:
  apiVersion: v1
  kind: Secret
  metadata: {name: codefresh-token}
  stringData: {token: planted-token}

argo-cd-service:
  apiVersion: v1
  kind: Service
  metadata: {labels: {app.kubernetes.io/part-of: argocd}}

argo-cd-server:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: argocd-server}
  spec:
    template:
      metadata: {labels: {app.kubernetes.io/name: argocd-server}}

# An Argo CD that chart 0.30.0 accepts.
argo-cd-server-3.2:
  base: argo-cd-server
  spec: {template: {spec: {containers: [{name: argocd-server, image: "quay.io/argoproj/argocd:v3.2.0"}]}}}

# The chart's bundled Argo CD, behind an address that the user provides.
runtime-values-without-tunnel:
  base: runtime-values-bundled
  global: {runtime: {ingressUrl: "https://runtime.example.test"}}
  tunnel-client: {enabled: false}

argo-cd-repo-server-policy:
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: {name: repo-server}
  spec:
    podSelector: {matchLabels: {app.kubernetes.io/name: argocd-repo-server}}
