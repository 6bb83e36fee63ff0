// The keys of lumped shapes and lumped ports.
#pragma once

#include "scenario/reader.h"

bool form_is_lumped(const Form *form);
// Adds an element with the form's gap and no parts.
LumpedElement *read_gap(Reader *reader, Form *form);
void read_lumped_shape(Reader *reader, Form *form);
