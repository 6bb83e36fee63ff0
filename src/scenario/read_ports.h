// [port] and [ports] sections, and what they share with mode sources and monitors.
#pragma once

#include "scenario/reader.h"

// Each [port] becomes a port monitor. Unless the scenario has sources of its own, [ports] then
// gives each excited one a mode source.
void read_port(Reader *reader, Form *form);
void read_ports(Reader *reader, Form *form);
// Gives a scenario whose monitors only solve for modes a silent source, which has their band.
void read_modes_alone(Reader *reader);

// `polarization` of a mode.
ModeFamily read_mode_family(const Reader *reader, Form *form);
// Refuses a monitor whose files would replace those of the ports.
void check_name_against_ports(const Reader *reader, Form *form);

// These two are in read_monitors.c.
void read_frequencies(Reader *reader, Form *form, Monitor *monitor);
void check_file_names(const Reader *reader, Form *form);
