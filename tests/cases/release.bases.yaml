pod:
  containers: [{name: web, image: web}]

pod-needing-database:
  containers: [{name: web, image: web, envFrom: [{secretRef: {name: database}}]}]

deployment:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec: {base: pod}

# A Deployment whose pods need Secret database.
web:
  base: deployment
  spec: {template: {spec: {base: pod-needing-database}}}

job:
  apiVersion: batch/v1
  kind: Job
  metadata: {name: migrate}
  spec: {template: {spec: {base: pod, restartPolicy: Never}}}

# A pre-install and pre-upgrade hook that needs Secret database.
migration:
  base: job
  metadata: {annotations: {helm.sh/hook: "pre-install,pre-upgrade"}}
  spec: {template: {spec: {base: pod-needing-database}}}

database:
  apiVersion: v1
  kind: Secret
  metadata: {name: database}
  stringData: {password: planted-token}

database-hook:
  base: database
  metadata: {annotations: {helm.sh/hook: pre-install}}

claim:
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data}
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}

stateful-set:
  base: deployment
  kind: StatefulSet
  metadata: {name: db}
  spec: {volumeClaimTemplates: [{base: claim}]}

storage-class:
  apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: standard}
  provisioner: example.test/disk

node:
  apiVersion: v1
  kind: Node
  metadata: {name: worker, labels: {kubernetes.io/hostname: worker, kubernetes.io/os: linux}}
  status: {allocatable: {cpu: "2", memory: 4Gi, pods: "110"}}

quota:
  apiVersion: v1
  kind: ResourceQuota
  metadata: {name: team}

baseline-namespace:
  apiVersion: v1
  kind: Namespace
  metadata: {name: default, labels: {pod-security.kubernetes.io/enforce: baseline}}

# The next four let the pods of Deployment operator create Secrets.
maker-role:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata: {name: maker}
  rules: [{apiGroups: [""], resources: [secrets], verbs: [create]}]

maker-binding:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: maker}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: maker}
  subjects: [{kind: ServiceAccount, name: maker, namespace: default}]

maker-account:
  apiVersion: v1
  kind: ServiceAccount
  metadata: {name: maker}

operator:
  base: deployment
  metadata: {name: operator}
  spec: {template: {spec: {serviceAccountName: maker}}}

# The annotations that Helm puts on each object of release shop.
helm-marks:
  meta.helm.sh/release-name: shop
  meta.helm.sh/release-namespace: default

impossible-set:
  base: runner-set
  metadata: {annotations: {base: helm-marks}}
  spec: {minRunners: 5, maxRunners: 2}
