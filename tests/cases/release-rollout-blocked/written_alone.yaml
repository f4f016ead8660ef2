expect: warn
cluster: [{base: node-a}, {base: running-web, spec: {template: {spec: {base: on-host-port}}}}, {base: resident-of-web, spec: {base: on-host-port}}]
old: {base: running-web, spec: {template: {spec: {base: on-host-port}}}}
write: {base: deployment, spec: {template: {metadata: {annotations: {revision: "2"}}, spec: {base: on-host-port}}}}
