# A later step fills the name in.
expect: unchecked
check: {files: {values.yaml: [{base: runtime-values-bundled, global: {runtime: {name: '${CLUSTER}'}}}]}}
