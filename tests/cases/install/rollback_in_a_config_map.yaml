# Helm's configmap driver stores the pending rollback in a ConfigMap.
rule: arc-runner-bounds
expect: warn
cluster: [{helmRelease: {status: pending-rollback, storage: ConfigMap, revision: 3, objects: [{base: impossible-set}]}}]
write: {base: impossible-set}
