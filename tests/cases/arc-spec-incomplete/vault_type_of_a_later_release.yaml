# A later controller may know other vaults.
expect: warn
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.15.0}}
  spec: {vaultConfig: {type: other, azureKeyVault: {url: "https://vault.test", tenantId: t, clientId: c, certificatePath: /vault/cert.pem}}}
