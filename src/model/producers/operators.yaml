# What the operator of a custom resource creates. A key is a group, or KIND.GROUP, which beats its group.
# A kind that is not listed may have anything made.
#
#   data:     it may have Secrets, ConfigMaps or claims made, under a name that it gives or after its own.
#   pods:     it may have workloads or Services made.
#   secret:   it has one Secret made, whose name is in this field, or else is its own.
#   installs: it has other software installed, with that software's CRDs.
#   deploys:  Flux or Argo CD apply something for it, which `check` follows.
actions.github.com: {pods: true}
Application.argoproj.io: &deployer {data: true, pods: true, installs: true, deploys: true}
ApplicationSet.argoproj.io: *deployer
AppProject.argoproj.io: {}
VerticalPodAutoscaler.autoscaling.k8s.io: {}
SealedSecret.bitnami.com: {secret: metadata.name}
cert-manager.io: {data: true}
Certificate.cert-manager.io: {secret: spec.secretName}
cilium.io: {}
external-secrets.io: {data: true}
ExternalSecret.external-secrets.io: {secret: spec.target.name}
FluxInstance.fluxcd.controlplane.io: *deployer
gateway.networking.k8s.io: {}
Gateway.gateway.networking.k8s.io: {pods: true}
HelmRelease.helm.toolkit.fluxcd.io: *deployer
image.toolkit.fluxcd.io: {}
keda.sh: {pods: true}
ScaledObject.keda.sh: {}
Kustomization.kustomize.toolkit.fluxcd.io: *deployer
monitoring.coreos.com: {pods: true}
PodMonitor.monitoring.coreos.com: {}
PrometheusRule.monitoring.coreos.com: {}
ServiceMonitor.monitoring.coreos.com: {}
networking.gke.io: {}
networking.istio.io: {}
notification.toolkit.fluxcd.io: {}
Subscription.operators.coreos.com: &installer {data: true, pods: true, installs: true}
Provider.pkg.crossplane.io: *installer
route.openshift.io: {}
security.istio.io: {}
source.toolkit.fluxcd.io: {}
traefik.io: {}
