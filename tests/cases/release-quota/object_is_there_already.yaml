# check looks for an object of any kind.
expect: quiet
cluster:
  - {base: quota, spec: {hard: {count/roles.rbac.authorization.k8s.io: 1}}, status: {used: {count/roles.rbac.authorization.k8s.io: 1}}}
  - {base: maker-role}
check:
  files:
    shop.yaml:
      - {base: maker-role}
