# That is for release-unschedulable to say, since no strategy helps.
expect: quiet
cluster: [{base: node-a}, {base: running-web, spec: {template: {spec: {base: one-cpu}}}}, {base: resident-of-web, spec: {base: one-cpu}}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: deployment, spec: {template: {metadata: {annotations: {revision: "2"}}, spec: {nodeSelector: {pool: gpu}}}}}]}}
