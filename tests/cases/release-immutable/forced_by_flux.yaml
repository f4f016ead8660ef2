# Flux deletes the Job and creates it again.
expect: quiet
cluster: [{base: job}]
check: {files: {all.yaml: [{base: newer-job, metadata: {annotations: {kustomize.toolkit.fluxcd.io/force: Enabled}}}]}}
