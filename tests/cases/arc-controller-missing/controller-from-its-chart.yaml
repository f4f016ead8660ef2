# The input installs the controller.
expect: quiet
cluster: [{base: flux-release-crd}]
check: {files: {arc.yaml: [{base: controller-helm-release}, {base: runner-set}]}}
