# The listener reads the certificate from its own file system.
expect: warn
fixtures: [arc-controller-chart]
write:
  base: runner-set
  spec: {vaultConfig: {type: azure_key_vault, azureKeyVault: {url: "https://vault.test", tenantId: t, clientId: c, certificatePath: /vault/cert.pem}}, listenerTemplate: {spec: {volumes: [{name: cert}], containers: [{name: listener, volumeMounts: [{name: cert, mountPath: /vault}]}]}}}
