# The API server has dropped the first image volume, and will drop the second.
expect: quiet
cluster: [{base: job}]
write:
  helmRelease:
    objects:
      - base: job
        spec:
          template:
            spec:
              volumes: [{name: model, image: {reference: "model:2"}}]
              containers: [{name: web, image: web, volumeMounts: [{name: model, mountPath: /model}]}]
