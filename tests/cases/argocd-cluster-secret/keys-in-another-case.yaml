# Go matches keys whatever their case.
expect: deny
write:
  base: cluster-secret
  stringData:
    config: '{"TLSClientConfig": {"CAData": "<ca.crt in base64>", "Insecure": true}}'
