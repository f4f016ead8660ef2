# Each port of a load balancer takes a node port.
expect: warn
cluster:
  - {base: quota, spec: {hard: {services.nodeports: 1, services.loadbalancers: 1}}}
write:
  helmRelease:
    objects:
      - {base: quota-service}
