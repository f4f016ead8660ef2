# A chart may name its own namespace, and ask for a class.
expect: quiet
cluster: [{base: database}, {base: high-priority}]
write:
  helmRelease:
    objects:
      - base: declaration
        data:
          preconditions.yaml:
            asYaml:
              base: document
              requires:
                - secret: {name: database, namespace: default}
                - object: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, name: high}
