web-service:
  apiVersion: v1
  kind: Service
  metadata: {name: web}
  spec: {selector: {app: web}, ports: [{name: http, port: 80}]}

misspelt-service:
  base: web-service
  spec: {selector: {app: wbe}}

named-port-service:
  base: web-service
  spec: {ports: [{port: 80, targetPort: http}]}

deployment-with-port:
  base: deployment
  spec: {template: {spec: {containers: [{name: web, image: web, ports: [{name: https, containerPort: 8443}]}]}}}

web-ingress:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: web}
  spec: {rules: [{http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}}]}

web-autoscaler:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: web}
  spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}

running-web-pod:
  apiVersion: v1
  kind: Pod
  metadata: {name: web-5d4f-x7k2p, labels: {app: web}, ownerReferences: [{kind: ReplicaSet, controller: true}]}
  spec: {containers: [{name: web, image: web, ports: [{name: http, containerPort: 8080}]}]}

prometheus-resource:
  apiVersion: monitoring.coreos.com/v1
  kind: Prometheus
  metadata: {name: main}
