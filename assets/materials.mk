# Builds the material library into the program, as lists of bytes.

MATERIAL_LISTS := $(BUILD)/generated/materials.ini.inc $(BUILD)/generated/materials_release_1.ini.inc
GENERATED += $(MATERIAL_LISTS)

$(MATERIAL_LISTS): $(BUILD)/generated/%.inc: assets/%
	@mkdir -p $(@D)
	@od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' > $@

$(call objects,src/scenario/read_materials.c): $(MATERIAL_LISTS)
