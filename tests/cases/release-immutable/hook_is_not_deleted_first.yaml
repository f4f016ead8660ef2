# A failed Job is still there under this policy.
expect: warn
cluster: [{base: job}]
write: {helmRelease: {objects: [{base: newer-job, metadata: {annotations: {helm.sh/hook: pre-install, helm.sh/hook-delete-policy: hook-succeeded}}}]}}
