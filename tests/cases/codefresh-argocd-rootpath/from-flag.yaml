# The flag beats the variable.
expect: deny
fixtures: [argo-cd]
cluster:
  - base: argo-cd-server
    spec:
      template:
        spec:
          containers:
            - name: argocd-server
              args: [argocd-server, --rootpath, /flag]
              env: [{name: ARGOCD_SERVER_ROOTPATH, value: /env}]
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}
