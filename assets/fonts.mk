# Builds the system's DejaVu Sans into the program, since compute nodes often have no fonts.

FONT_FOLDER ?= $(patsubst %/DejaVuSans-Bold.ttf,%,$(firstword $(wildcard $(addsuffix \
	/DejaVuSans-Bold.ttf,/usr/share/fonts/truetype/dejavu /usr/share/fonts/*))))
FONT_FILES := $(addprefix $(FONT_FOLDER)/DejaVuSans,.ttf -Bold.ttf)

$(call objects,src/render/font.c): $(FONT_FILES)
$(call objects,src/render/font.c): private COMPILE += -Wa,-I$(FONT_FOLDER)

$(FONT_FILES):
	$(error the build needs DejaVuSans.ttf and DejaVuSans-Bold.ttf; run `make deps`, or name \
		their folder with FONT_FOLDER=)
