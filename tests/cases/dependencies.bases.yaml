release-dependency-missing-example:
  cluster: [{base: issuer-crd}, {base: certificate-crd}]

# The CRDs of the projects that the built-in library knows.
certificate-crd:
  base: widget-crd
  metadata: {name: certificates.cert-manager.io}
  spec:
    group: cert-manager.io
    names: {kind: Certificate, plural: certificates}

issuer-crd:
  base: widget-crd
  metadata: {name: issuers.cert-manager.io}
  spec:
    group: cert-manager.io
    names: {kind: Issuer, plural: issuers}

cluster-issuer-crd:
  base: widget-crd
  metadata: {name: clusterissuers.cert-manager.io}
  spec:
    group: cert-manager.io
    scope: Cluster
    names: {kind: ClusterIssuer, plural: clusterissuers}

secret-store-crd:
  base: widget-crd
  metadata: {name: secretstores.external-secrets.io}
  spec:
    group: external-secrets.io
    names: {kind: SecretStore, plural: secretstores}

cluster-secret-store-crd:
  base: widget-crd
  metadata: {name: clustersecretstores.external-secrets.io}
  spec:
    group: external-secrets.io
    scope: Cluster
    names: {kind: ClusterSecretStore, plural: clustersecretstores}

external-secret-crd:
  base: widget-crd
  metadata: {name: externalsecrets.external-secrets.io}
  spec:
    group: external-secrets.io
    names: {kind: ExternalSecret, plural: externalsecrets}

gateway-class-crd:
  base: widget-crd
  metadata: {name: gatewayclasses.gateway.networking.k8s.io}
  spec:
    group: gateway.networking.k8s.io
    scope: Cluster
    names: {kind: GatewayClass, plural: gatewayclasses}

gateway-crd:
  base: widget-crd
  metadata: {name: gateways.gateway.networking.k8s.io}
  spec:
    group: gateway.networking.k8s.io
    names: {kind: Gateway, plural: gateways}

helm-repository-crd:
  base: widget-crd
  metadata: {name: helmrepositories.source.toolkit.fluxcd.io}
  spec:
    group: source.toolkit.fluxcd.io
    names: {kind: HelmRepository, plural: helmrepositories}

git-repository-crd:
  base: widget-crd
  metadata: {name: gitrepositories.source.toolkit.fluxcd.io}
  spec:
    group: source.toolkit.fluxcd.io
    names: {kind: GitRepository, plural: gitrepositories}

oci-repository-crd:
  base: widget-crd
  metadata: {name: ocirepositories.source.toolkit.fluxcd.io}
  spec:
    group: source.toolkit.fluxcd.io
    names: {kind: OCIRepository, plural: ocirepositories}

flux-release-crd:
  base: widget-crd
  metadata: {name: helmreleases.helm.toolkit.fluxcd.io}
  spec:
    group: helm.toolkit.fluxcd.io
    names: {kind: HelmRelease, plural: helmreleases}
    versions: [{name: v2, served: true, storage: true}]

kustomization-crd:
  base: widget-crd
  metadata: {name: kustomizations.kustomize.toolkit.fluxcd.io}
  spec:
    group: kustomize.toolkit.fluxcd.io
    names: {kind: Kustomization, plural: kustomizations}

app-project-crd:
  base: widget-crd
  metadata: {name: appprojects.argoproj.io}
  spec:
    group: argoproj.io
    names: {kind: AppProject, plural: appprojects}
    versions: [{name: v1alpha1, served: true, storage: true}]

corp-issuer:
  apiVersion: cert-manager.io/v1
  kind: Issuer
  metadata: {name: corp}
  spec: {selfSigned: {}}

corp-cluster-issuer:
  apiVersion: cert-manager.io/v1
  kind: ClusterIssuer
  metadata: {name: corp}
  spec: {selfSigned: {}}

corp-certificate:
  apiVersion: cert-manager.io/v1
  kind: Certificate
  metadata: {name: web}
  spec: {secretName: web-tls, issuerRef: {name: corp}}

vault-store:
  apiVersion: external-secrets.io/v1
  kind: SecretStore
  metadata: {name: vault}

vault-cluster-store:
  apiVersion: external-secrets.io/v1
  kind: ClusterSecretStore
  metadata: {name: vault}

vault-secret:
  apiVersion: external-secrets.io/v1
  kind: ExternalSecret
  metadata: {name: login}
  spec: {secretStoreRef: {name: vault}, dataFrom: [{extract: {key: login}}]}

vault-push:
  apiVersion: external-secrets.io/v1alpha1
  kind: PushSecret
  metadata: {name: login}
  spec: {secretStoreRefs: [{name: vault}]}

envoy-class:
  apiVersion: gateway.networking.k8s.io/v1
  kind: GatewayClass
  metadata: {name: envoy}
  spec: {controllerName: example.test/envoy}

public-gateway:
  apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: {name: public}
  spec: {gatewayClassName: envoy}

web-route:
  apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: {name: web}
  spec: {parentRefs: [{name: public}], rules: [{backendRefs: [{name: web, port: 80}]}]}

postgres-cluster:
  apiVersion: postgresql.cnpg.io/v1
  kind: Cluster
  metadata: {name: orders}
  spec: {instances: 1, storage: {size: 1Gi}}

alertmanager-resource:
  apiVersion: monitoring.coreos.com/v1
  kind: Alertmanager
  metadata: {name: main}

charts-repository:
  apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmRepository
  metadata: {name: charts}
  spec: {url: "https://charts.example.test"}

flux-release:
  apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata: {name: web}
  spec: {chart: {spec: {chart: web, sourceRef: {kind: HelmRepository, name: charts}}}}

fleet-repository:
  apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {name: fleet}
  spec: {url: "https://git.example.test/fleet"}

flux-kustomization:
  apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {name: apps}
  spec: {prune: true, sourceRef: {kind: GitRepository, name: fleet}}

payments-project:
  apiVersion: argoproj.io/v1alpha1
  kind: AppProject
  metadata: {name: payments, namespace: argocd}

payments-application:
  apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata: {name: web, namespace: argocd}
  spec: {project: payments}
