pod-of-200m:
  containers: [{name: web, image: web, resources: {requests: {cpu: 200m}}}]

# Two pods of 200m each.
pair:
  base: deployment
  spec: {replicas: 2, template: {spec: {base: pod-of-200m}}}

running-pair:
  base: pair
  status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2}

pair-with-new-image:
  base: pair
  spec: {template: {spec: {containers: [{name: web, image: "web:2", resources: {requests: {cpu: 200m}}}]}}}

job-of-200m:
  base: job
  spec: {template: {spec: {base: pod-of-200m}}}

# A quota that the running pair fills.
full-quota:
  base: quota
  spec: {hard: {requests.cpu: 400m}}
  status: {used: {requests.cpu: 400m}}

limit-range:
  apiVersion: v1
  kind: LimitRange
  metadata: {name: bounds}

quota-settings:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: settings}

quota-service:
  apiVersion: v1
  kind: Service
  metadata: {name: web}
  spec: {type: LoadBalancer, ports: [{name: http, port: 80}, {name: https, port: 443}]}
