expect: warn
cluster: [{base: claim-on-disk}, {base: deleted-volume}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: claim, metadata: {annotations: {helm.sh/hook: pre-upgrade}}}]}}
