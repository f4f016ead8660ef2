# ARC's experimental chart writes this type, which the controller does not know.
expect: deny
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {vaultConfig: {type: azureKeyVault, azureKeyVault: {url: "https://vault.test", tenantId: t, clientId: c, certificatePath: /vault/cert.pem}}}
