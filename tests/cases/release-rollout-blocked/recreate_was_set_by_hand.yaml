expect: quiet
cluster: [{base: node-a}, {base: running-web, spec: {strategy: {type: Recreate}}}, {base: resident-of-web}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: deployment, spec: {template: {metadata: {annotations: {revision: "2"}}, spec: {base: most-of-a-node}}}}]}}
