# A new image for pods that were refused before is not denied.
expect: warn
config: {rules: {release-pod-security: deny}}
cluster: [{base: baseline-namespace}]
old: {base: deployment, spec: {template: {spec: {hostNetwork: true}}}}
write: {base: deployment, spec: {template: {spec: {hostNetwork: true, containers: [{name: web, image: "web:2"}]}}}}
