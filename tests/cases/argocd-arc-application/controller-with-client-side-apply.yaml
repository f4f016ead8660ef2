# The CRDs do not fit into kubectl's annotation.
expect: warn
write: {base: controller-application, spec: {syncPolicy: null}}
