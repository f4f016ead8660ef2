# The webhook may add the volume.
expect: warn
cluster: [{base: mutator}]
write: {helmRelease: {objects: [{base: mount-without-volume}]}}
