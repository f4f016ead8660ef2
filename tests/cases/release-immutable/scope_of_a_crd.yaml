# An established CRD keeps its scope.
expect: deny
cluster: [{base: widget-crd, status: {conditions: [{type: Established, status: "True"}]}}]
check: {files: {all.yaml: [{base: widget-crd, spec: {scope: Cluster}}]}}
