# The group that has the kind now is named.
expect: deny
check: {files: {web.yaml: [{apiVersion: extensions/v1beta1, kind: Ingress, metadata: {name: web}}]}}
