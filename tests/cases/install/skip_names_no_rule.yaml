# A skip that has no effect is pointed out.
rule: release-reference-missing
expect: warn
write: {helmRelease: {values: {forecheck: {skip: release-reference-mising}}, objects: [{base: web}]}}
