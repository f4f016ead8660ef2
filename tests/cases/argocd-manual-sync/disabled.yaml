# The map can turn automated sync off.
expect: warn
config: {rules: {argocd-manual-sync: warn}}
write: {base: application, spec: {syncPolicy: {automated: {enabled: false}}}}
