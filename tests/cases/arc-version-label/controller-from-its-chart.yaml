# The input installs the controller, so its absence is no ground for a denial.
expect: warn
cluster: [{base: flux-release-crd}]
check: {files: {arc.yaml: [{base: controller-helm-release}, {base: runner-set, metadata: {labels: null}}]}}
