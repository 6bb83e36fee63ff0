// Turns the keys of one [material] section into a material, or into a crystal's three.
#pragma once

#include "scenario/reader.h"

KnownMaterial material_from_form(Reader *reader, Form *form);
