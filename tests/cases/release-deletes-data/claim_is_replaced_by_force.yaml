expect: deny
cluster: [{base: claim-on-disk}, {base: deleted-volume}]
check:
  files:
    claim.yaml:
      - {base: claim, metadata: {annotations: {kustomize.toolkit.fluxcd.io/force: enabled}}, spec: {accessModes: [ReadWriteMany]}}
