# In files, the annotation holds for its own object alone.
rule: release-reference-missing
expect: warn
check:
  files:
    all.yaml: [{base: web, metadata: {name: skipped, annotations: {forecheck.dev/skip: release-reference-missing}}}, {base: web}]
