# The name is a key in the vault.
expect: quiet
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {proxy: {https: {credentialSecretRef: proxy}}, vaultConfig: {type: azure_key_vault, azureKeyVault: {url: "https://vault.test", tenantId: t, clientId: c, certificatePath: /vault/cert.pem}}}
