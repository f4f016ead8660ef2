# Each replica gets a claim of the default class.
expect: warn
cluster:
  - {base: default-storage-class}
  - {base: quota, spec: {hard: {standard.storageclass.storage.k8s.io/requests.storage: 2Gi}}}
write: {base: stateful-set, spec: {replicas: 3}}
