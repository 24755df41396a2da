#!/bin/sh
# The entry point of the portable archive. "run tildefit ARGS" is the command, and anything else goes to the benchmark.
case $0 in */*) home=${0%/*} ;; *) home=. ;; esac
home=$(cd "$home" && pwd)

# The machine's own libraries come first, because its driver was built for them.
known=$(/sbin/ldconfig -p 2>/dev/null)
for folder in "$home"/lib/*; do
  case $known in *"${folder##*/} "*) ;; *) export LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$folder" ;; esac
done

# Containers mount NVIDIA's driver where the loader does not look.
mounted=/usr/local/nvidia/share
if [ -z "$VK_DRIVER_FILES$VK_ICD_FILENAMES" ] && [ -f $mounted/vulkan/icd.d/nvidia_icd.json ]; then
  export VK_ICD_FILENAMES=$mounted/vulkan/icd.d/nvidia_icd.json
  export __EGL_VENDOR_LIBRARY_FILENAMES=$mounted/glvnd/egl_vendor.d/10_nvidia.json
fi

if [ "$1" = tildefit ]; then
  shift
  exec "$home/bin/node" "$home/dist/tildefit.cjs" "$@"
fi
cd "$home" && exec bin/node dist/gpu-bench.cjs "$@"
