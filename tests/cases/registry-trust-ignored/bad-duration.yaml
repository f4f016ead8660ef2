# Go has no unit for days, and needs a unit after each number.
expect: warn
write:
  base: kapp-config
  data: {caCerts: <ca.crt>, appDefaultSyncPeriod: 1d, appMinimumSyncPeriod: "30", packageInstallDefaultSyncPeriod: 1h30m}
