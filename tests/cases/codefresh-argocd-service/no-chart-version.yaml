# Without a version or a block, the default names are unknown.
expect: unchecked
fixtures: [argo-cd]
check: {files: {values.yaml: [{base: runtime-values-bundled, argo-cd: {enabled: false}}]}}
