# The release's own name exempts all its workloads.
rule: release-reference-missing
expect: quiet
config: {exemptions: [{names: [shop]}]}
write: {helmRelease: {objects: [{base: web}]}}
