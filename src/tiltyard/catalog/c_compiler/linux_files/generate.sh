#!/bin/sh
# Run in the kernel's source: makes what needs a tool of the host, or code that is not for the
# 64-bit kernel (the real-mode trampoline and the vDSO). With `again`, follows edits to headers.
set -eu
here=$(dirname "$0")

# objtool only rewrites calls that also work as they are. Nothing of the caller's may steer Kbuild.
kbuild() {
    env -i PATH="$PATH" KBUILD_BUILD_USER=tiltyard KBUILD_BUILD_HOST=tiltyard \
        make -s -j"$(nproc)" CONFIG_OBJTOOL= "$@"
}

if [ "${1:-}" = again ]; then
    kbuild prepare
else
    cat kernel/configs/tiny-base.config kernel/configs/tiny.config arch/x86/configs/tiny.config \
        "$here/options.conf" >wanted.config
    kbuild KCONFIG_ALLCONFIG=wanted.config allnoconfig
    kbuild arch/x86/realmode/rmpiggy.o arch/x86/entry/vdso/vdso-image-64.o arch/x86/lib/inat.o \
        usr/initramfs_data.o
fi

# Kconfig has probed this machine's compiler, and ./cc is another: assume none of the extras.
sed -E -e '/CONFIG_(CC_HAS|CC_CAN|CC_VERSION|CC_NO|GCC[0-9]*_|AS_HAS|TOOLS_|PAHOLE|RUSTC)/d' \
    -e '/CONFIG_(AS|LD)_VERSION|CONFIG_INIT_STACK/d' include/generated/autoconf.h |
    LC_ALL=C sort | grep '^#define' >autoconf.new
mv autoconf.new include/generated/autoconf.h
echo '#define UTS_VERSION "#1"' >include/generated/utsversion.h
sed -i 's/\(LINUX_COMPILER\).*/\1 "cc"/' include/generated/compile.h
