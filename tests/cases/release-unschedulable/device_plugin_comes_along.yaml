# The release brings the plugin that makes nodes offer the resource.
expect: quiet
cluster:
  - {base: node-a}
write:
  helmRelease:
    objects:
      - {base: deployment, spec: {template: {spec: {containers: [{name: web, image: web, resources: {limits: {nvidia.com/gpu: 1}}}]}}}}
      - {base: agent, spec: {template: {spec: {volumes: [{name: plugins, hostPath: {path: /var/lib/kubelet/device-plugins}}]}}}}
