# Both lack the same Secret, but only one of them cannot start without it.
rule: release-reference-missing
expect: deny
config: {rules: {release-reference-missing: deny}}
check:
  files:
    a.yaml: [{base: job, spec: {template: {spec: {imagePullSecrets: [{name: database}]}}}}]
    b.yaml: [{base: web}]
