release-image-missing-example:
  config: {allowHosts: [registry.example.test]}
  hosts:
    - url: registry.example.test:443/v2/shop/web/manifests/1.4
      status: 200
      json: {manifests: [{platform: {architecture: amd64}}, {platform: {architecture: unknown}}]}
    - {url: "registry.example.test:443/v2/shop/web/manifests/single", status: 200, json: {config: {digest: "sha256:c0"}}}
    - {url: "registry.example.test:443/v2/shop/web/blobs/sha256:c0", status: 200, json: {architecture: amd64}}
    - {url: "registry.example.test:443/v2/private/", status: 401}
    - {url: "registry.example.test:443/v2/closed/", status: 403}
    - {url: "registry.example.test:443/v2/busy/", status: 429}
    - {url: "registry.example.test:443/v2/", status: 404}

docker-hub:
  write: {base: deployment, spec: {template: {spec: {containers: [{name: web, image: "nginx:1.999"}]}}}}
  hosts:
    - {url: "registry-1.docker.io:443/v2/library/nginx/manifests/1.999", authorization: for-anybody, status: 404}
    - url: registry-1.docker.io:443/v2/
      status: 401
      headers: {www-authenticate: 'Bearer realm="https://auth.docker.io/token",service="registry.docker.io"'}
    - {url: "auth.docker.io:443/token?scope=repository:library/nginx:pull&service=registry", status: 200, json: {token: for-anybody}}

arm-node:
  base: node
  metadata: {name: arm, labels: {kubernetes.io/arch: arm64, pool: arm}}

amd-node:
  base: node
  metadata: {name: amd, labels: {kubernetes.io/arch: amd64}}
