# A volume can carry a class for which there is no object.
expect: quiet
write:
  helmRelease:
    objects:
      - {base: claim, spec: {storageClassName: manual}}
      - {base: volume-in-west, spec: {storageClassName: manual, nodeAffinity: null}}
