#!/usr/bin/env bash
# Prints a folder that holds etcd, Kubernetes' control plane, kubectl and helm, and fetches those that this machine lacks.
# With arguments, it does that for the named tools instead: actionlint, cosign, flux, kustomize or syft.
#
# Each comes from $KUBEBUILDER_ASSETS or PATH if it is there; else from conda-forge, if micromamba, mamba or conda
# exists; else from its project's own releases, checked against their checksums.
#
# FORECHECK_KUBERNETES and FORECHECK_HELM pick other versions, which are always fetched.
set -euo pipefail

kubernetes=${FORECHECK_KUBERNETES:-1.34.3} etcd=3.4.16 helm=${FORECHECK_HELM:-4.2.0}
actionlint=1.7.12 cosign=3.0.4 flux=2.8.8 kustomize=5.8.1 syft=1.44.0
cache=${FORECHECK_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/forecheck}
kubernetes_url=${FORECHECK_KUBERNETES_URL:-https://dl.k8s.io/release}
etcd_url=${FORECHECK_ETCD_URL:-https://github.com/etcd-io/etcd/releases/download}
helm_url=${FORECHECK_HELM_URL:-https://get.helm.sh}
actionlint_url=${FORECHECK_ACTIONLINT_URL:-https://github.com/rhysd/actionlint/releases/download}
cosign_url=${FORECHECK_COSIGN_URL:-https://github.com/sigstore/cosign/releases/download}
flux_url=${FORECHECK_FLUX_URL:-https://github.com/fluxcd/flux2/releases/download}
kustomize_url=${FORECHECK_KUSTOMIZE_URL:-https://github.com/kubernetes-sigs/kustomize/releases/download}
syft_url=${FORECHECK_SYFT_URL:-https://github.com/anchore/syft/releases/download}

fail() {
  echo "error: $*" >&2
  exit 1
}

# Downloads URL $1 into $work, and compares it with its line in the checksum file at URL $2.
download() {
  local name=${1##*/} expected
  curl -fsSL --retry 2 -o "$work/$name" "$1" || fail "cannot download $1"
  expected=$(curl -fsSL --retry 2 "$2" | awk -v name="$name" 'NF == 1 || $2 == name { print $1 }') ||
    fail "cannot download $2"
  [ "$(openssl dgst -sha256 -r "$work/$name" | cut -d' ' -f1)" = "$expected" ] || fail "$1 does not match its checksum"
}

from_release() {
  local arch archive
  [ "$(uname -s)" = Linux ] || fail "$1 is downloaded for Linux only; put it on PATH or in KUBEBUILDER_ASSETS"
  case $(uname -m) in
    x86_64) arch=amd64 ;;
    aarch64) arch=arm64 ;;
    *) arch=$(uname -m) ;;
  esac
  case $1 in
    etcd)
      archive=etcd-v$etcd-linux-$arch
      download "$etcd_url/v$etcd/$archive.tar.gz" "$etcd_url/v$etcd/SHA256SUMS"
      tar -xzf "$work/$archive.tar.gz" -C "$work" --no-same-owner --strip-components 1 "$archive/etcd"
      ;;
    helm)
      archive=helm-v$helm-linux-$arch.tar.gz
      download "$helm_url/$archive" "$helm_url/$archive.sha256sum"
      tar -xzf "$work/$archive" -C "$work" --no-same-owner --strip-components 1 "linux-$arch/helm"
      ;;
    actionlint)
      archive=actionlint_${actionlint}_linux_$arch.tar.gz
      download "$actionlint_url/v$actionlint/"{"$archive","actionlint_${actionlint}_checksums.txt"}
      tar -xzf "$work/$archive" -C "$work" --no-same-owner actionlint
      ;;
    cosign)
      download "$cosign_url/v$cosign/"{"cosign-linux-$arch",cosign_checksums.txt}
      mv "$work/cosign-linux-$arch" "$work/cosign"
      ;;
    flux)
      archive=flux_${flux}_linux_$arch.tar.gz
      download "$flux_url/v$flux/"{"$archive","flux_${flux}_checksums.txt"}
      tar -xzf "$work/$archive" -C "$work" --no-same-owner flux
      ;;
    kustomize)
      archive=kustomize_v${kustomize}_linux_$arch.tar.gz
      download "$kustomize_url/kustomize/v$kustomize/"{"$archive",checksums.txt}
      tar -xzf "$work/$archive" -C "$work" --no-same-owner kustomize
      ;;
    syft)
      archive=syft_${syft}_linux_$arch.tar.gz
      download "$syft_url/v$syft/"{"$archive","syft_${syft}_checksums.txt"}
      tar -xzf "$work/$archive" -C "$work" --no-same-owner syft
      ;;
    *) download "$kubernetes_url/v$kubernetes/bin/linux/$arch/$1"{,.sha256} ;;
  esac
  chmod +x "$work/$1"
  mkdir -p "$pinned/bin"
  mv "$work/$1" "$pinned/bin"
}

# Sets the folder that tool $1 is installed in, and the conda packages of that folder.
locate() {
  case $1 in
    actionlint | cosign | flux | kustomize | syft)
      pinned=$cache/$1-${!1}
      packages=("$1=${!1}")
      ;;
    etcd | helm | kubectl | kube-apiserver | kube-controller-manager | kube-scheduler)
      pinned=$cache/k8s-$kubernetes-etcd-$etcd-helm-$helm
      packages=("kubernetes-server=$kubernetes" "kubernetes-client=$kubernetes" "etcd=$etcd" "kubernetes-helm=$helm")
      ;;
    *) fail "this script does not know the tool $1" ;;
  esac
}

fetch() {
  local conda
  echo "Fetching $1 into $pinned" >&2
  if conda=$(command -v micromamba || command -v mamba || command -v conda); then
    rm -rf "$pinned"
    "$conda" create -y -q -p "$pinned" --override-channels -c conda-forge "${packages[@]}" >&2 ||
      { rm -rf "$pinned" && fail "$conda could not install ${packages[*]}"; }
  else
    from_release "$1"
  fi
}

bin=$cache/bin installed=${KUBEBUILDER_ASSETS:+$KUBEBUILDER_ASSETS:}$PATH:
if [ -n "${FORECHECK_KUBERNETES:-}${FORECHECK_HELM:-}" ]; then bin=$bin-$kubernetes-$helm installed=''; fi
mkdir -p "$bin"
work=$(mktemp -d "$cache/download.XXXXXX")
trap 'rm -rf "$work"' EXIT
[ $# -gt 0 ] || set -- etcd kube-apiserver kube-controller-manager kube-scheduler kubectl helm
for tool in "$@"; do
  locate "$tool"
  if ! found=$(PATH=$installed$pinned/bin command -v "$tool"); then
    fetch "$tool"
    found=$pinned/bin/$tool
  fi
  found=$(cd "$(dirname "$found")" && pwd)/$tool
  [ "$found" -ef "$bin/$tool" ] || ln -sf "$found" "$bin/$tool"
done
echo "$bin"
