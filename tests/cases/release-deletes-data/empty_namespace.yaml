expect: quiet
cluster: [&namespace {apiVersion: v1, kind: Namespace, metadata: {name: store}}, {helmRelease: {status: deployed, objects: [*namespace]}}]
write: {base: has-only-settings}
