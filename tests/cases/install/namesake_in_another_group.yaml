# A Knative Service does not hide the Service of the same name, which has the port.
rule: codefresh-argocd-port
expect: quiet
fixtures: [argo-cd]
cluster:
  - base: widget-crd
    metadata: {name: services.serving.knative.dev}
    spec: {group: serving.knative.dev, names: {kind: Service, plural: services}}
check:
  files:
    knative.yaml: [{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: argocd-server}}]
    values.yaml: [{base: runtime-values}]
