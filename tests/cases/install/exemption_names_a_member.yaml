# An exemption matches a workload in a release as it does in a file.
rule: release-reference-missing
expect: quiet
config: {exemptions: [{names: [web]}]}
write: {helmRelease: {objects: [{base: web}]}}
