# No later write could make the namespace take these pods.
expect: deny
config: {rules: {release-pod-security: deny}}
cluster: [{base: baseline-namespace}]
write: {base: deployment, spec: {template: {spec: {hostNetwork: true}}}}
