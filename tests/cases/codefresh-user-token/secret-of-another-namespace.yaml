# A tenant learns nothing about Secrets that they may not read.
expect: unchecked
user: tenant
write:
  base: runtime-helm-release
  spec:
    targetNamespace: kube-system
    values:
      base: runtime-values-bundled
      global: {codefresh: {userToken: {token: null, secretKeyRef: {name: theirs, key: token}}}}
