# The message says what allocatable is.
expect: deny
cluster: [{base: declared-node, metadata: {name: a}, status: {nodeInfo: {kernelVersion: "6.8.0-45-generic", containerRuntimeVersion: "containerd://1.7.22", osImage: Ubuntu 22.04.4 LTS}}}, {base: declared-node, metadata: {name: b}, status: {nodeInfo: {kernelVersion: "6.8.0-45-generic", containerRuntimeVersion: "containerd://1.7.22", osImage: Ubuntu 22.04.4 LTS}}}]
write:
  helmRelease: {objects: [{base: declaration, data: {preconditions.yaml: {asYaml: {base: document, requires: [{nodes: {total: {cpu: 12}}}]}}}}]}
