# That is Helm's default policy.
expect: quiet
cluster: [{base: job}]
write: {helmRelease: {objects: [{base: newer-job, metadata: {annotations: {helm.sh/hook: pre-install}}}]}}
