# A chart gets no further by putting its ConfigMap in another namespace.
expect: warn
cluster: [{apiVersion: v1, kind: Namespace, metadata: {name: payments}}]
write:
  helmRelease:
    objects:
      - base: declaration
        metadata: {namespace: payments}
        data:
          preconditions.yaml:
            asYaml:
              base: document
              requires:
                - secret: {name: database}
