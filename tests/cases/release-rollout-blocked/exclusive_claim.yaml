expect: warn
cluster: [{base: claim-on-disk, spec: {accessModes: [ReadWriteOncePod]}}, {base: running-web, spec: {template: {spec: {base: mounting-data}}}}, {base: resident-of-web, spec: {base: mounting-data}}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: deployment, spec: {template: {metadata: {annotations: {revision: "2"}}, spec: {base: mounting-data}}}}]}}
