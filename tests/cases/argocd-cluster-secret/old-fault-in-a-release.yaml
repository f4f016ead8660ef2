# The stored Secret has the same fault under data as the chart has under stringData.
expect: warn
cluster: [{base: cluster-secret, stringData: null, data: {server: YS50ZXN0, config: ew==}}]
write:
  helmRelease:
    revision: 2
    status: pending-upgrade
    objects:
      - {base: cluster-secret, stringData: {config: "{"}}
