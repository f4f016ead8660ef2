# The entry for releases fails open, so a set is still denied when it arrives.
rule: arc-runner-bounds
expect: deny
cluster: [{helmRelease: {objects: [{base: impossible-set}]}}]
fieldManager: helm
write: {base: impossible-set}
