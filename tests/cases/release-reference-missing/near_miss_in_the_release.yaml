expect: warn
write: {helmRelease: {objects: [{base: unready-web, status: null, spec: {template: {spec: {containers: [{name: web, image: a, envFrom: [{secretRef: {name: shop-dbb}}]}]}}}}, {apiVersion: v1, kind: Secret, metadata: {name: shop-db}}]}}
