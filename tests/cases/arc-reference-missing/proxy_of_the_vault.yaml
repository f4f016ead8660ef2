# The vault's own proxy needs a real Secret.
expect: warn
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {vaultConfig: {proxy: {https: {credentialSecretRef: proxy}}, type: azure_key_vault, azureKeyVault: {url: "https://vault.test", tenantId: t, clientId: c, certificatePath: /vault/cert.pem}}}
