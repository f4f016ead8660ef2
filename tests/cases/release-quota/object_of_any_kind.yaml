# The one Role that the quota allows is another one.
expect: warn
cluster:
  - {base: quota, spec: {hard: {count/roles.rbac.authorization.k8s.io: 1}}, status: {used: {count/roles.rbac.authorization.k8s.io: 1}}}
check:
  files:
    shop.yaml:
      - {base: maker-role}
