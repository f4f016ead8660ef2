rule: release-reference-missing
expect: warn
check:
  repository: true
  complete: true
  files:
    argo/all.yaml:
      - {base: argo-apps}
      - {base: remote-chart-application, spec: {destination: {namespace: kube-system}}}
    apps/all.yaml: [{base: web}]
