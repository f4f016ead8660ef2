expect: deny
cluster:
  - &namespace {apiVersion: v1, kind: Namespace, metadata: {name: store}}
  - {base: claim-on-disk, metadata: {namespace: store}}
  - {base: deleted-volume, spec: {claimRef: {namespace: store}}}
  - {helmRelease: {status: deployed, objects: [*namespace]}}
write: {base: has-only-settings}
