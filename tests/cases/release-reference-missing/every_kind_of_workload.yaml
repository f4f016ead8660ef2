# Each kind keeps its pod template in its own place. All lack the same Secret, which is said once.
expect: warn
write:
  helmRelease:
    objects:
      - {base: web}
      - {base: web, kind: DaemonSet}
      - {base: web, kind: ReplicaSet}
      - {base: web, kind: StatefulSet}
      - {base: web, apiVersion: v1, kind: ReplicationController, spec: {selector: null}}
      - {base: migration, metadata: {annotations: null}}
      - {apiVersion: batch/v1, kind: CronJob, metadata: {name: web}, spec: {schedule: "@daily", jobTemplate: {base: migration}}}
      - {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {base: pod-needing-database}}
