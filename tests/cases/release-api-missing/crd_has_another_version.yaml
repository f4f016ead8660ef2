# The CRD of the input replaces the stored one, and does not serve this version.
expect: deny
check: {files: {all.yaml: [{base: widget-crd}, {base: widget, apiVersion: shop.example.test/v1alpha1}]}}
