# Deployments may not be read, and nothing is left unchecked.
expect: quiet
base: selector-upgrade
forbidden: [deployments]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: deployment, spec: {replicas: 2}}]}}
