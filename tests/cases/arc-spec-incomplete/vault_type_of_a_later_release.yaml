# A later controller may know other vaults.
expect: warn
fixtures: [arc-namespace]
cluster:
  - base: arc-controller
    metadata: {labels: {app.kubernetes.io/version: 0.15.0}}
    spec: {template: {spec: {containers: [{base: arc-manager, image: "ghcr.io/actions/gha-runner-scale-set-controller:0.15.0"}]}}}
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.15.0}}
  spec: {vaultConfig: {type: other, azureKeyVault: {url: "https://vault.test", tenantId: t, clientId: c, certificatePath: /vault/cert.pem}}}
