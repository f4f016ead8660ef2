# Helm has deleted that Service before its post hooks run.
expect: quiet
cluster: [{base: on-node-port}, {helmRelease: {status: deployed, objects: [{base: on-node-port}]}}]
write:
  helmRelease:
    {status: pending-upgrade, revision: 2, objects: [{base: on-node-port, metadata: {name: late, annotations: {helm.sh/hook: post-upgrade}}}]}
