# The requester may have no permission to see the pod, so it is not named.
expect: warn
cluster: [{base: node-a}, {base: resident, metadata: {namespace: other}, spec: {base: on-host-port}}]
write: {base: deployment, spec: {template: {spec: {base: on-host-port}}}}
