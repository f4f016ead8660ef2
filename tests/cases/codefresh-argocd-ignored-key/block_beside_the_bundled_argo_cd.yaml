# These values are whole, and leave the bundled one on.
expect: warn
check: {chartVersion: 0.22.2, files: {values.yaml: "global: {runtime: {name: a}, codefresh: {accountId: 0123456789abcdef01234567, userToken: {token: a}}, external-argo-cd: {server: {svc: argocd}}}"}}
