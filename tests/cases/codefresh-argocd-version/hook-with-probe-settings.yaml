# The probe's settings show that the chart has the probe.
expect: deny
fixtures: [argo-cd]
cluster:
  - base: argo-cd-server
    spec: {template: {spec: {containers: [{name: argocd-server, image: 'quay.io/argoproj/argocd:v2.10.0'}]}}}
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values, installer: {argoCdVersionCheck: {}}}}}
