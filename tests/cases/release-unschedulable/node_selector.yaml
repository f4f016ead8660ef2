# No node has the label.
expect: warn
cluster: [{base: node}]
write: {base: deployment, spec: {template: {spec: {nodeSelector: {kubernetes.io/os: windows}}}}}
