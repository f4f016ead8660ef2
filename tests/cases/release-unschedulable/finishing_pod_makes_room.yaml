# A Job's pod will finish.
expect: quiet
cluster:
  - {base: node-a}
  - {base: resident, spec: {restartPolicy: Never}}
write: {base: large-web}
