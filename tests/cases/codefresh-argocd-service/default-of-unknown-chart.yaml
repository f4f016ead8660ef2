# A later chart may have other default names.
expect: warn
fixtures: [argo-cd]
check: {files: {values.yaml: [{base: runtime-values, global: {external-argo-cd: null}}]}, chartVersion: 0.31.0}
