# A forbidden write is the cluster's answer.
expect: deny
rehearsal:
  - {kind: ConfigMap, status: 403, message: 'configmaps is forbidden: User "dev" cannot create resource "configmaps"'}
check: {files: {all.yaml: [{base: settings}]}}
