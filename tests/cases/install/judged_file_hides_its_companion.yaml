# What is judged replaces what was given with --with, so the two do not disagree.
rule: release-pod-security
expect: quiet
check:
  with: {old.yaml: [{base: baseline-namespace}]}
  files:
    new.yaml: [{base: baseline-namespace, metadata: {labels: null}}, {base: deployment, spec: {template: {spec: {hostNetwork: true}}}}]
