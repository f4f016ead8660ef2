# The pods refuse to share a node.
expect: warn
cluster:
  - {base: default-storage-class}
write:
  helmRelease:
    objects:
      - {base: claim}
      - {base: mounters-apart}
