# What keeps a pod from being created is said first, and a pull Secret last.
expect: warn
write:
  base: deployment
  spec:
    template:
      spec:
        serviceAccountName: account
        imagePullSecrets: [{name: pull}]
        initContainers: [{name: init, image: web, env: [{name: A, valueFrom: {secretKeyRef: {name: env-secret, key: a}}}]}]
        containers:
          - name: web
            image: web
            env: [{name: A, valueFrom: {configMapKeyRef: {name: env-config, key: a}}}]
            envFrom: [{configMapRef: {name: all-config}}]
            volumeMounts: [{name: a, mountPath: /a}, {name: b, mountPath: /b}, {name: c, mountPath: /c}, {name: d, mountPath: /d}]
        volumes:
          - {name: a, secret: {secretName: mounted-secret}}
          - {name: b, configMap: {name: mounted-config}}
          - {name: c, projected: {sources: [{secret: {name: projected}}]}}
          - {name: d, csi: {driver: disk, nodePublishSecretRef: {name: driver-login}}}
          - {name: unmounted, persistentVolumeClaim: {claimName: claim}}
