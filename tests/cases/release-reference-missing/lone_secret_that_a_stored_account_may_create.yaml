expect: quiet
cluster:
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: operator}}
  - {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: a}, rules: [{apiGroups: [""], resources: [secrets], verbs: [create]}]}
  - {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: a}, roleRef: {kind: Role, name: a}, subjects: [{kind: ServiceAccount, name: operator, namespace: default}]}
write: {base: unready-web, status: null, spec: {template: {spec: {containers: [{name: web, image: a, envFrom: [{secretRef: {name: db}}]}]}}}}
