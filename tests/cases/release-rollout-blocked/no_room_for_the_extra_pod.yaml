expect: warn
cluster: [{base: node-a}, {base: running-web, spec: {template: {spec: {base: most-of-a-node}}}}, {base: resident-of-web, spec: {base: most-of-a-node}}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: deployment, spec: {template: {metadata: {annotations: {revision: "2"}}, spec: {base: most-of-a-node}}}}]}}
