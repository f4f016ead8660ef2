# The controller that creates the pods has it.
expect: unchecked
rehearsal:
  - {kind: Pod, status: 403, message: 'pods is forbidden: User "dev" cannot create resource "pods"'}
check:
  files:
    all.yaml:
      - {base: deployment}
