# Whoever left svc out meant the older default.
expect: warn
check: {files: {values.yaml: [{base: runtime-values}]}, chartVersion: 0.30.0, offline: true}
