// Chooses a cell and layers of a GDSII file by the names that the user gave.
#pragma once

#include "scenario/gds.h"

enum { MOST_CHOSEN_LAYERS = 64, ANY_DATATYPE = -1 };

typedef struct {
    struct {
        int32_t number, datatype;
    } items[MOST_CHOSEN_LAYERS];
    size_t count;
} LayerChoice;

// A NULL name stands for the one top cell.
bool gds_select_cell(const GdsLibrary *library, const char *name, uint32_t *cell,
                     Complaint *complaint);
// Reads a list such as "1/0, 2", in which a number alone stands for all its datatypes.
bool layers_parse(const char *text, LayerChoice *choice, Complaint *complaint);
bool layer_is_chosen(const LayerChoice *choice, GdsLayer layer);
// Whether each of them is drawn in the cell, or in those that it refers to.
bool gds_check_layers(const GdsLibrary *library, uint32_t cell, const LayerChoice *choice,
                      Complaint *complaint);
