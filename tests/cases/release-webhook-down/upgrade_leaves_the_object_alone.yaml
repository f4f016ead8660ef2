# Helm 3 does not send an object that has not changed.
expect: quiet
cluster: [{base: guard}, {base: settings, metadata: {labels: {app.kubernetes.io/managed-by: Helm}, annotations: {base: helm-marks}}}, {helmRelease: {status: deployed, objects: [{base: settings}]}}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: settings}]}}
