# An image reference has no scheme, but may have a tag.
expect: deny
write:
  apiVersion: kappctrl.k14s.io/v1alpha1
  kind: App
  metadata: {name: shop}
  spec: {fetch: [{image: {url: "harbor.example.test/shop:v1"}}, {image: {url: "https://harbor.example.test/shop:v1"}}]}
