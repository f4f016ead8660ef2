# Flux tries a denied install again.
rule: precondition-unmet
expect: deny
write: {helmRelease: {objects: [{base: flux-settings}, {base: needs-postgres}]}}
