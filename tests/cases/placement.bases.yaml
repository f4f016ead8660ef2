# Three nodes of 2 CPUs each. The first two are in zone east, and the third in zone west.
node-a:
  base: node
  metadata: {name: a, labels: {kubernetes.io/hostname: a, zone: east}}
node-b:
  base: node
  metadata: {name: b, labels: {kubernetes.io/hostname: b, zone: east}}
node-c:
  base: node
  metadata: {name: c, labels: {kubernetes.io/hostname: c, zone: west}}

one-cpu:
  containers: [{name: web, image: web, resources: {requests: {cpu: 1}}}]
most-of-a-node:
  containers: [{name: web, image: web, resources: {requests: {cpu: 1500m}}}]
on-host-port:
  containers: [{name: web, image: web, ports: [{containerPort: 80, hostPort: 8080}]}]
mounting-data:
  base: pod
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]

web-on-node:
  topologyKey: kubernetes.io/hostname
  labelSelector: {matchLabels: {app: web}}
apart-from-web:
  podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{base: web-on-node}]}
beside-web:
  podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{base: web-on-node}]}
spread-of-web:
  base: web-on-node
  maxSkew: 1
  whenUnsatisfiable: DoNotSchedule

large-web:
  base: deployment
  spec: {template: {spec: {base: most-of-a-node}}}
cache:
  base: deployment
  metadata: {name: cache}
  spec: {selector: {matchLabels: {app: cache}}, template: {metadata: {labels: {app: cache}}}}
agent:
  base: deployment
  kind: DaemonSet
  metadata: {name: agent}
  spec: {selector: {matchLabels: {app: agent}}, template: {metadata: {labels: {app: agent}}}}

# A pod that holds one of the two CPUs of node a.
resident:
  apiVersion: v1
  kind: Pod
  metadata: {name: old}
  spec: {base: one-cpu, nodeName: a}
  status: {phase: Running}
resident-of-web:
  base: resident
  metadata:
    labels: {app: web}
    ownerReferences: [{kind: ReplicaSet, name: web-5d4f8, controller: true}]

high-priority:
  apiVersion: scheduling.k8s.io/v1
  kind: PriorityClass
  metadata: {name: high}
  value: 1000

volume-in-west:
  apiVersion: v1
  kind: PersistentVolume
  metadata: {name: disk}
  spec:
    accessModes: [ReadWriteOnce]
    capacity: {storage: 1Gi}
    hostPath: {path: /disk}
    nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [west]}]}]}}
