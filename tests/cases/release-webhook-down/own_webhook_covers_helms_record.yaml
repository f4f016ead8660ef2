# Helm's update of its ConfigMap is the next write.
expect: warn
write: {helmRelease: {storage: ConfigMap, objects: [{base: guard-service}, {base: guard-deployment}, {base: guard}]}}
