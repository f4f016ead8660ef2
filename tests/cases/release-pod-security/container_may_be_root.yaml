# A container's own setting beats the pod's.
expect: quiet
write: {base: deployment, spec: {template: {spec: {securityContext: {runAsNonRoot: true}, initContainers: [{name: chown, image: web, securityContext: {runAsUser: 0, runAsNonRoot: false}}]}}}}
