expect: quiet
cluster: [{base: node-a, spec: {unschedulable: true}}, {base: running-web, status: {readyReplicas: 0}}, {base: resident-of-web}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: deployment}]}}
