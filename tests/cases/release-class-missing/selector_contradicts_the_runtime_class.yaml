expect: warn
cluster: [{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: wasm}, handler: wasm, scheduling: {nodeSelector: {pool: wasm}}}]
write: {base: deployment, spec: {template: {spec: {runtimeClassName: wasm, nodeSelector: {pool: web}}}}}
