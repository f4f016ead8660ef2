# Only the field that this update takes out is denied.
expect: deny
fixtures: [arc-namespace, arc-controller]
old:
  base: runner-set
  spec: {vaultConfig: {type: azure_key_vault, azureKeyVault: {url: "https://vault.test", clientId: c, certificatePath: /vault/cert.pem}}}
write:
  base: runner-set
  spec: {vaultConfig: {type: azure_key_vault, azureKeyVault: {url: "https://vault.test", certificatePath: /vault/cert.pem}}}
