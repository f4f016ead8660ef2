# A cluster without nodes tells nothing about those that it will have.
expect: quiet
write: {base: deployment, spec: {template: {spec: {nodeSelector: {kubernetes.io/os: windows}}}}}
