# As large as a set from ARC's chart in Docker-in-Docker mode.
apiVersion: actions.github.com/v1alpha1
kind: AutoscalingRunnerSet
metadata:
  name: linux-docker
  labels:
    actions.github.com/scale-set-name: linux-docker
    actions.github.com/scale-set-namespace: continuous-integration
    app.kubernetes.io/component: autoscaling-runner-set
    app.kubernetes.io/instance: linux-docker
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: linux-docker
    app.kubernetes.io/part-of: gha-rs
    app.kubernetes.io/version: 0.14.2
    helm.sh/chart: gha-rs-0.14.2
  annotations:
    actions.github.com/cleanup-github-secret-name: linux-docker-github-secret
    actions.github.com/cleanup-manager-role-binding: linux-docker-manager
    actions.github.com/cleanup-manager-role-name: linux-docker-manager
    actions.github.com/cleanup-no-permission-service-account-name: linux-docker-no-permission
    actions.github.com/values-hash: 0f1e2d3c4b5a69780f1e2d3c4b5a69780f1e2d3c4b5a69780f1e2d3c4b5a697
spec:
  githubConfigUrl: https://github.com/example-org
  githubConfigSecret: github-token
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: linux-docker-no-permission
      initContainers:
        - name: copy-externals
          image: registry.example.test/ci/actions-runner:2.330.0
          command: [cp]
          args: [-a, /home/runner/externals/., /shared/externals/]
          volumeMounts: [{name: externals, mountPath: /shared/externals}]
        - name: docker
          image: registry.example.test/ci/docker:28-dind
          args: [dockerd, '--host=unix:///run/docker/docker.sock', --group=$(GROUP)]
          env: [{name: GROUP, value: '1001'}]
          securityContext: {privileged: true}
          restartPolicy: Always
          startupProbe: {exec: {command: [docker, version]}, initialDelaySeconds: 1, failureThreshold: 30, periodSeconds: 2}
          volumeMounts:
            - {name: workspace, mountPath: /home/runner/_work}
            - {name: socket, mountPath: /run/docker}
            - {name: externals, mountPath: /home/runner/externals}
      containers:
        - name: runner
          image: registry.example.test/ci/actions-runner:2.330.0
          command: [/home/runner/run.sh]
          env:
            - {name: DOCKER_HOST, value: 'unix:///run/docker/docker.sock'}
            - {name: RUNNER_WAIT_FOR_DOCKER_IN_SECONDS, value: '60'}
          volumeMounts:
            - {name: workspace, mountPath: /home/runner/_work}
            - {name: socket, mountPath: /run/docker}
      volumes:
        - {name: externals, emptyDir: {}}
        - {name: socket, emptyDir: {}}
        - {name: workspace, emptyDir: {}}
