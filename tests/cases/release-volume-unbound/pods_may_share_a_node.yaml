# ReadWriteOnce allows several pods on one node.
expect: quiet
cluster:
  - {base: default-storage-class}
write:
  helmRelease:
    objects:
      - {base: claim}
      - {base: mounter, spec: {replicas: 2}}
