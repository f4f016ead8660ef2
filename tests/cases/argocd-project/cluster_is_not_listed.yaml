expect: warn
cluster: [{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: team, namespace: argocd}, spec: {sourceRepos: ["*"], destinations: [{server: "https://prod.example.test", namespace: "*"}]}}]
write: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop}, spec: {project: team, source: {repoURL: "https://git.example.test/shop.git", path: a}, destination: {server: "https://kubernetes.default.svc", namespace: shop}}}
