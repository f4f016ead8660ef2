release-deletes-data-example:
  onlyInAdmission: true
  release: {status: pending-upgrade, revision: 2}
  cluster: [{base: deleted-volume}, {base: had-claim}]

release-crd-outdated-example:
  onlyInAdmission: true
  release: {status: pending-upgrade, revision: 2}

release-rollout-blocked-example:
  cluster: [{base: node-a}, {base: resident-of-web, spec: {base: on-host-port}}]

had-claim: {helmRelease: {status: deployed, objects: [{base: claim}]}}
has-only-settings: {helmRelease: {status: pending-upgrade, revision: 2, objects: [{base: settings}]}}

claim-on-disk:
  base: bound-claim
  spec: {volumeName: disk}

deleted-volume:
  apiVersion: v1
  kind: PersistentVolume
  metadata: {name: disk}
  spec: {persistentVolumeReclaimPolicy: Delete, claimRef: {namespace: default, name: data}}

claim-is-dropped:
  cluster: [{base: claim-on-disk}, {base: deleted-volume}, {base: had-claim}]
  write: {base: has-only-settings}

queue-version:
  name: v1
  served: true
  storage: true
  subresources: {status: {}}
  schema:
    openAPIV3Schema:
      type: object
      properties:
        spec: {type: object, properties: {size: {type: integer}}}
        status: {type: object, properties: {failed: {type: boolean}}}

queue-crd:
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: queues.example.test}
  spec: {group: example.test, scope: Namespaced, names: {kind: Queue, plural: queues}, versions: [{base: queue-version}]}

wider-queue-crd:
  base: queue-crd
  spec:
    versions: [{base: queue-version, schema: {openAPIV3Schema: {properties: {spec: {properties: {durable: {type: boolean}}}}}}}]

orders-queue: {apiVersion: example.test/v1, kind: Queue, metadata: {name: orders}}

# Deployment web as it runs, with one ready pod.
running-web:
  base: deployment
  status: {replicas: 1, updatedReplicas: 1, readyReplicas: 1}

openshift-namespace:
  apiVersion: v1
  kind: Namespace
  metadata: {name: shop, annotations: {openshift.io/sa.scc.uid-range: 1000700000/10000}}

restricted-constraints:
  apiVersion: security.openshift.io/v1
  kind: SecurityContextConstraints
  metadata: {name: restricted-v2}
  groups: [system:authenticated]
  runAsUser: {type: MustRunAsRange}
  fsGroup: {type: MustRunAs}

anyuid-constraints:
  base: restricted-constraints
  metadata: {name: anyuid}
  groups: null
  runAsUser: {type: RunAsAny}
  fsGroup: {type: RunAsAny}
