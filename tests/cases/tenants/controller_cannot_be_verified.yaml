rule: arc-version-mismatch
expect: warn
fixtures: [crds]
forbidden: [subjectaccessreviews]
cluster: [{base: arc-controller-0.9.2}]
check: {files: {set.yaml: [{base: runner-set}]}}
