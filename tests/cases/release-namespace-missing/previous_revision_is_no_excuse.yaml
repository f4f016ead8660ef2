# The namespace was deleted since, and this upgrade would stop at the ConfigMap.
expect: deny
cluster: [{helmRelease: {status: deployed, objects: [{base: settings, metadata: {namespace: tools}}]}}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: settings, metadata: {namespace: tools}}]}}
