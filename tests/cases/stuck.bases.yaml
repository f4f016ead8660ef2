release-stuck-example: {onlyInAudit: true}

unready-web:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec: {containers: [{name: web, image: example.test/web:1}]}
  status: {replicas: 1, unavailableReplicas: 1}

unready-pod:
  apiVersion: v1
  kind: Pod
  metadata:
    name: web-1
    labels: {app: web}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-5d8, controller: true}]
  spec:
    containers:
      - name: web
        image: example.test/web:1
        resources: {limits: {memory: 64Mi}}
        readinessProbe: {httpGet: {port: 8080}}
        livenessProbe: {httpGet: {port: 8080}}
  status: {phase: Running}

event-of-pod:
  apiVersion: v1
  kind: Event
  metadata: {name: web-1.1}
  involvedObject: {kind: Pod, name: web-1, fieldPath: "spec.containers{web}"}
