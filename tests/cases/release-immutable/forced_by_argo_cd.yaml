# Argo CD deletes the Job and creates it again.
expect: quiet
cluster: [{base: job}]
check: {files: {all.yaml: [{base: newer-job, metadata: {annotations: {argocd.argoproj.io/sync-options: "Force=true,Replace=true"}}}]}}
