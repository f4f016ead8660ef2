# One bad key makes kapp-controller discard the update.
expect: warn
write: {base: kapp-config, data: {caCerts: <ca.crt>, kappDeployRawOptions: --diff-changes}}
