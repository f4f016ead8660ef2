# The init container inherits runAsNonRoot, and no namespace label is needed.
expect: warn
write: {base: deployment, spec: {template: {spec: {securityContext: {runAsNonRoot: true}, initContainers: [{name: chown, image: web, securityContext: {runAsUser: 0}}]}}}}
