# A Knative Service does not hide the Service of the same name, which has the port.
rule: codefresh-argocd-port
expect: quiet
fixtures: [argo-cd]
check:
  files:
    knative.yaml: [{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: argocd-server}}]
    values.yaml: [{base: runtime-values}]
