# The previous revision is no excuse, since this one has to create the object.
expect: deny
cluster: [{helmRelease: {status: deployed, objects: [{base: mount-without-volume}]}}]
write: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: mount-without-volume}]}}
