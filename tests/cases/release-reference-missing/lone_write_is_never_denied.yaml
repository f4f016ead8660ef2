# Flux stops at the first refusal, so the ExternalSecret that is next in line would never be applied.
expect: warn
config: {rules: {release-reference-missing: deny}}
write: {base: web}
