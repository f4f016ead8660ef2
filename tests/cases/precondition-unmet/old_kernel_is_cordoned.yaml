# It takes no pods.
expect: quiet
cluster: [{base: declared-node, metadata: {name: a}, status: {nodeInfo: {kernelVersion: "6.8.0-45-generic", containerRuntimeVersion: "containerd://1.7.22", osImage: Ubuntu 22.04.4 LTS}}}, {base: declared-node, metadata: {name: b}, status: {nodeInfo: {kernelVersion: "4.18.0-553.el8_10.x86_64", containerRuntimeVersion: "containerd://1.7.22", osImage: Ubuntu 22.04.4 LTS}}, spec: {unschedulable: true}}]
write:
  helmRelease: {objects: [{base: declaration, data: {preconditions.yaml: {asYaml: {base: document, requires: [{nodes: {every: true, kernel: ">=5.10"}}]}}}}]}
