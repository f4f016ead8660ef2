# A volume can carry a class for which there is no object.
expect: quiet
write:
  helmRelease:
    objects:
      - {base: claim, spec: {storageClassName: manual}}
      - {apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {storageClassName: manual}}
