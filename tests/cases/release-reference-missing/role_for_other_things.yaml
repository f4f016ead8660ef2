# Neither another group, another verb nor another name lets the operator create this Secret.
expect: warn
write:
  helmRelease:
    objects:
      - {base: web}
      - {base: maker-binding}
      - base: maker-role
        rules:
          - {apiGroups: [db.example.test], resources: ["*"], verbs: ["*"]}
          - {apiGroups: [""], resources: [secrets], verbs: [get, update]}
          - {apiGroups: [""], resources: [secrets], verbs: [create], resourceNames: [other]}
