expect: quiet
cluster: [{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: a}, spec: {secretName: db}}]
write: {base: unready-web, status: null, spec: {template: {spec: {containers: [{name: web, image: a, envFrom: [{secretRef: {name: db}}]}]}}}}
