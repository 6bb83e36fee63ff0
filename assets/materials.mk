# Builds the material library into the program, as a list of bytes.

GENERATED += $(BUILD)/generated/materials.ini.inc

$(BUILD)/generated/materials.ini.inc: assets/materials.ini
	@mkdir -p $(@D)
	@od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' > $@

$(call objects,src/scenario/read_materials.c): $(BUILD)/generated/materials.ini.inc
