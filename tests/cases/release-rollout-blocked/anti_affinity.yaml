expect: warn
cluster: [{base: node-a}, {base: running-web, spec: {template: {spec: {affinity: {base: apart-from-web}}}}}, {base: resident-of-web, spec: {affinity: {base: apart-from-web}}}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: deployment, spec: {template: {metadata: {annotations: {revision: "2"}}, spec: {affinity: {base: apart-from-web}}}}}]}}
