# A chart in a bucket may have its own defaults.
expect: unchecked
write:
  base: runtime-helm-release
  spec:
    chart: {spec: {sourceRef: {kind: Bucket}}}
    values: {base: runtime-values-bundled, global: {runtime: {name: null}}}
