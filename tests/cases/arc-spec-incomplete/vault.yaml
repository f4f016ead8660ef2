# This is all that a vault needs.
expect: quiet
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {vaultConfig: {type: azure_key_vault, azureKeyVault: {url: "https://vault.test", tenantId: t, clientId: c, certificatePath: /vault/cert.pem}}}
