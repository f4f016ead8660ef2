# A finding that cannot be shown to be new is not denied.
rule: release-pod-security
expect: warn
config: {rules: {release-pod-security: deny}}
forbidden: [secrets]
cluster: [{base: baseline-namespace}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: deployment, spec: {template: {spec: {hostPID: true}}}}]}}
