# It asks for none.
expect: quiet
cluster:
  - {base: quota, spec: {hard: {services.nodeports: 0}}}
write:
  helmRelease:
    objects:
      - {base: quota-service, spec: {allocateLoadBalancerNodePorts: false}}
