# Nothing enforces ReadWriteOnce for such a volume.
expect: quiet
cluster:
  - {base: default-storage-class, provisioner: files.example.test}
  - {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: files.example.test}, spec: {attachRequired: false}}
write:
  helmRelease:
    objects:
      - {base: claim}
      - {base: mounters-apart}
