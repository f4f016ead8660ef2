# What each family needs, for the webhook, for the scheduled audit or for both. docs/security.md gives the reasons.
# src/rules/shipped.rs holds this to what the rules declare.
always:
  both:
    configmaps: [get, list]
    namespaces: [get]
    secrets: [get, list]
  webhook:
    events: [create]
    subjectaccessreviews.authorization.k8s.io: [create]
    helmreleases.helm.toolkit.fluxcd.io: [get]
    kustomizations.kustomize.toolkit.fluxcd.io: [get]
  audit:
    clusterreports.openreports.io: [create, delete, list, update]
    reports.openreports.io: [create, delete, list, update]
    clusterpolicyreports.wgpolicyk8s.io: [create, delete, list, update]
    policyreports.wgpolicyk8s.io: [create, delete, list, update]

addcluster:
  both:
    subjectaccessreviews.authorization.k8s.io: [create]

arc:
  both:
    limitranges: [list]
    nodes: [list]
    resourcequotas: [list]
    serviceaccounts: [get]
    autoscalingrunnersets.actions.github.com: [get, list]
    deployments.apps: [list]
    subjectaccessreviews.authorization.k8s.io: [create]
    runtimeclasses.node.k8s.io: [get]
    priorityclasses.scheduling.k8s.io: [list]
    helmcharts.source.toolkit.fluxcd.io: [get]
    ocirepositories.source.toolkit.fluxcd.io: [get]
  webhook:
    limitranges: [watch]
    nodes: [watch]
    resourcequotas: [watch]
    autoscalingrunnersets.actions.github.com: [watch]
    deployments.apps: [watch]
  audit:
    applications.argoproj.io: [list]
    helmreleases.helm.toolkit.fluxcd.io: [list]

argocd:
  both:
    services: [list]
    autoscalingrunnersets.actions.github.com: [list]
    customresourcedefinitions.apiextensions.k8s.io: [get]
    deployments.apps: [list]
    subjectaccessreviews.authorization.k8s.io: [create]
    helmcharts.source.toolkit.fluxcd.io: [get]
    ocirepositories.source.toolkit.fluxcd.io: [get]
  webhook:
    autoscalingrunnersets.actions.github.com: [watch]
    deployments.apps: [watch]
  audit:
    applications.argoproj.io: [list]
    helmreleases.helm.toolkit.fluxcd.io: [list]

codefresh:
  both:
    limitranges: [list]
    nodes: [list]
    resourcequotas: [list]
    services: [get, list]
    deployments.apps: [list]
    ingressclasses.networking.k8s.io: [get]
    networkpolicies.networking.k8s.io: [list]
    runtimeclasses.node.k8s.io: [get]
    priorityclasses.scheduling.k8s.io: [list]
    helmcharts.source.toolkit.fluxcd.io: [get]
    ocirepositories.source.toolkit.fluxcd.io: [get]
  webhook:
    limitranges: [watch]
    nodes: [watch]
    resourcequotas: [watch]
  audit:
    applications.argoproj.io: [list]
    helmreleases.helm.toolkit.fluxcd.io: [list]

precondition:
  both:
    nodes: [list]
    persistentvolumes: [list]
    services: [get, list]
    customresourcedefinitions.apiextensions.k8s.io: [get]
    deployments.apps: [list]
    subjectaccessreviews.authorization.k8s.io: [create]
    ingressclasses.networking.k8s.io: [list]
    storageclasses.storage.k8s.io: [list]
  webhook:
    nodes: [watch]
    storageclasses.storage.k8s.io: [watch]

registry:
  both:
    deployments.apps: [get]
  audit:
    kubeadmconfigtemplates.bootstrap.cluster.x-k8s.io: [list]
    clusters.cluster.x-k8s.io: [list]
    kubeadmcontrolplanes.controlplane.cluster.x-k8s.io: [list]
    kubeadmcontrolplanetemplates.controlplane.cluster.x-k8s.io: [list]
    apps.kappctrl.k14s.io: [list]
    packagerepositories.packaging.carvel.dev: [list]
    kappcontrollerconfigs.run.tanzu.vmware.com: [list]
    tanzukubernetesclusters.run.tanzu.vmware.com: [list]

release:
  both:
    limitranges: [list]
    nodes: [list]
    persistentvolumeclaims: [get, list]
    persistentvolumes: [get, list]
    pods: [get, list]
    replicationcontrollers: [get]
    resourcequotas: [list]
    serviceaccounts: [get]
    services: [get, list]
    autoscalingrunnersets.actions.github.com: [get]
    mutatingadmissionpolicies.admissionregistration.k8s.io: [list]
    mutatingwebhookconfigurations.admissionregistration.k8s.io: [list]
    validatingwebhookconfigurations.admissionregistration.k8s.io: [list]
    customresourcedefinitions.apiextensions.k8s.io: [get]
    daemonsets.apps: [get, list]
    deployments.apps: [get, list]
    replicasets.apps: [get]
    statefulsets.apps: [get, list]
    appprojects.argoproj.io: [get, list]
    subjectaccessreviews.authorization.k8s.io: [create]
    cronjobs.batch: [get, list]
    jobs.batch: [get]
    clusterissuers.cert-manager.io: [get, list]
    issuers.cert-manager.io: [get, list]
    endpointslices.discovery.k8s.io: [list]
    clustersecretstores.external-secrets.io: [get, list]
    secretstores.external-secrets.io: [get, list]
    gatewayclasses.gateway.networking.k8s.io: [get, list]
    gateways.gateway.networking.k8s.io: [get, list]
    helmreleases.helm.toolkit.fluxcd.io: [get, list]
    kustomizations.kustomize.toolkit.fluxcd.io: [get, list]
    ingressclasses.networking.k8s.io: [get, list]
    ingresses.networking.k8s.io: [get]
    runtimeclasses.node.k8s.io: [get, list]
    clusterrolebindings.rbac.authorization.k8s.io: [get]
    rolebindings.rbac.authorization.k8s.io: [get]
    priorityclasses.scheduling.k8s.io: [get, list]
    buckets.source.toolkit.fluxcd.io: [get, list]
    gitrepositories.source.toolkit.fluxcd.io: [get, list]
    helmcharts.source.toolkit.fluxcd.io: [get, list]
    helmrepositories.source.toolkit.fluxcd.io: [get, list]
    ocirepositories.source.toolkit.fluxcd.io: [get, list]
    csidrivers.storage.k8s.io: [get]
    storageclasses.storage.k8s.io: [get, list]
  webhook:
    limitranges: [watch]
    nodes: [watch]
    resourcequotas: [watch]
    mutatingwebhookconfigurations.admissionregistration.k8s.io: [watch]
    validatingwebhookconfigurations.admissionregistration.k8s.io: [watch]
    storageclasses.storage.k8s.io: [watch]
  audit:
    replicationcontrollers: [list]
    autoscalingrunnersets.actions.github.com: [list]
    replicasets.apps: [list]
    applications.argoproj.io: [list]
    horizontalpodautoscalers.autoscaling: [list]
    jobs.batch: [list]
    certificates.cert-manager.io: [list]
    clusterexternalsecrets.external-secrets.io: [list]
    externalsecrets.external-secrets.io: [list]
    pushsecrets.external-secrets.io: [list]
    grpcroutes.gateway.networking.k8s.io: [list]
    httproutes.gateway.networking.k8s.io: [list]
    tcproutes.gateway.networking.k8s.io: [list]
    tlsroutes.gateway.networking.k8s.io: [list]
    udproutes.gateway.networking.k8s.io: [list]
    alertmanagers.monitoring.coreos.com: [list]
    prometheusagents.monitoring.coreos.com: [list]
    prometheuses.monitoring.coreos.com: [list]
    thanosrulers.monitoring.coreos.com: [list]
    ingresses.networking.k8s.io: [list]
    clusters.postgresql.cnpg.io: [list]
