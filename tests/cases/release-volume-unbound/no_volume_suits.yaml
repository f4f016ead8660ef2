# Each volume is wrong in another way.
expect: warn
cluster:
  - {base: manual-class}
  - {base: manual-volume, metadata: {name: small}, spec: {capacity: {storage: 1Mi}}}
  - {base: manual-volume, metadata: {name: block}, spec: {volumeMode: Block}}
  - {base: manual-volume, metadata: {name: read-only}, spec: {accessModes: [ReadOnlyMany]}}
  - {base: manual-volume, metadata: {name: taken}, spec: {claimRef: {namespace: default, name: other}}}
  - {base: manual-volume, metadata: {name: released}, spec: {claimRef: {namespace: default, name: data, uid: earlier}}, status: {phase: Released}}
write: {base: manual-claim}
