# Only requests.NAME counts an extended resource, and huge pages have two keys.
expect: warn
cluster:
  - {base: quota, spec: {hard: {example.test/gpu: 0, limits.example.test/gpu: 0, requests.example.test/gpu: 0, hugepages-2Mi: 2Mi}}}
write: {base: deployment, spec: {template: {spec: {containers: [{name: web, image: web, resources: {limits: {example.test/gpu: 1, hugepages-2Mi: 4Mi}}}]}}}}
