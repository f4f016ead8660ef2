# The cluster accepted it once, and the upgrade leaves it as it is.
expect: quiet
cluster: [{base: mount-without-volume}, {helmRelease: {status: deployed, objects: [{base: mount-without-volume}]}}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: mount-without-volume}]}}
