# The file cannot say whether the bundled Argo CD is off.
expect: warn
check: {chartVersion: 0.22.2, files: {values.yaml: "global: {external-argo-cd: {server: {svc: argocd}}}"}}
