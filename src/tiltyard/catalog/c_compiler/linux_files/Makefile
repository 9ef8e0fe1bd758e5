# Builds vmlinux with $(CC), ld and nothing else. In an empty folder:
#     ln -s /workspace/fixtures/linux/source/* . && make -j4
CC = /workspace/cc

SOURCES := $(shell awk -F': | ' '/^[a-z]/ { for (i = 2; i <= NF; i++) print $$1 "/" $$i }' units.txt)
OBJECTS := $(addprefix obj/,$(addsuffix .o,$(basename $(SOURCES))))

INCLUDES = arch/x86/include arch/x86/include/generated include arch/x86/include/uapi \
	arch/x86/include/generated/uapi include/uapi include/generated/uapi
CPPFLAGS = -nostdinc $(addprefix -I,$(INCLUDES)) -include include/linux/kconfig.h -D__KERNEL__
CFLAGS = -include include/linux/compiler_types.h -std=gnu11 -Os -w -ffreestanding -fno-PIE \
	-fno-common -fshort-wchar -fno-strict-aliasing -fno-strict-overflow \
	-fno-delete-null-pointer-checks -fno-stack-protector -fno-stack-clash-protection \
	-fno-asynchronous-unwind-tables -fcf-protection=none -mcmodel=kernel -mno-red-zone \
	-mgeneral-regs-only -mpreferred-stack-boundary=3

name = $(subst -,_,$(notdir $*))
NAMES = -DKBUILD_MODFILE='"$*"' -DKBUILD_BASENAME='"$(name)"' -DKBUILD_MODNAME='"$(name)"' \
	-D__KBUILD_MODNAME=kmod_$(name)

all: vmlinux
first: obj/init/main.o

vmlinux: obj/vmlinux.lds $(OBJECTS)
	ld -m elf_x86_64 -z noexecstack -z max-page-size=0x200000 --build-id=sha1 -o $@ -T $^

obj/vmlinux.lds: arch/x86/kernel/vmlinux.lds.S
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) -D__ASSEMBLY__ -DLINKER_SCRIPT -E -P -o $@ $<

obj/%.o: %.S
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) -D__ASSEMBLY__ -fno-PIE -c -o $@ $<

obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(NAMES) -c -o $@ $<

obj/init/version.o: CFLAGS += -include include/generated/utsversion.h
obj/arch/x86/kernel/irq.o obj/arch/x86/mm/fault.o: CFLAGS += -Iarch/x86/include/asm/trace

.PHONY: all first
