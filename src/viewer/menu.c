// The lists that drop from the toolbar: materials, sources, monitors and examples.
#include "viewer/gui_state.h"

#include <ctype.h>
#include <stdio.h>

// In units.
static const double ROW_HEIGHT = 30, COLUMN_WIDTH = 180, PADDING = 6;
enum { MOST_ROWS = 14 };

// Its entries run down the columns.
typedef struct {
    Rect box;
    size_t count, rows;
    double unit;
} MenuLayout;

// The empty scene comes first. NULL after the last.
static const BuiltInFile *example_at(const Examples *examples, size_t index) {
    const BuiltInFile *found = &EMPTY_SCENE;
    for (size_t k = 0; k < examples->count && index > 0; k++) {
        found = &examples->files[k];
        index -= example_name_length(found) > 0;
    }
    return index == 0 ? found : NULL;
}

static Tool tool_at(Menu menu, size_t index) {
    return (Tool)((menu == MENU_SOURCE ? TOOL_FLAT_WAVE : TOOL_SCREEN) + index);
}

static size_t entry_count(const Gui *gui) {
    size_t count = 0;
    while (gui->toolbar.menu == MENU_EXAMPLES && example_at(gui->toolbar.examples, count)) {
        count++;
    }
    return gui->toolbar.menu == MENU_EXAMPLES   ? count
           : gui->toolbar.menu == MENU_MATERIAL ? material_choices_for(gui_scenario(gui)).count
           : gui->toolbar.menu == MENU_SOURCE   ? TOOL_SCREEN - TOOL_FLAT_WAVE
                                                : TOOL_COUNT - TOOL_SCREEN;
}

static MenuLayout layout_of(const Gui *gui) {
    const size_t count = entry_count(gui), columns = (size_t)divide_up((int64_t)count, MOST_ROWS);
    const size_t rows = (size_t)divide_up((int64_t)count, (int64_t)columns);
    const double width = (double)columns * COLUMN_WIDTH + 2 * PADDING;
    const double height = (double)rows * ROW_HEIGHT + 2 * PADDING;
    const double unit = fmin(gui->toolbar.unit,
                             0.98 * fmin(gui->images.width / width, gui->images.height / height));
    const double x = fmin(gui->toolbar.menu_x, gui->images.width - (width + 2) * unit);
    return (MenuLayout){{x, 2 * unit, width * unit, height * unit}, count, rows, unit};
}

static Rect entry_box(const MenuLayout *layout, size_t index) {
    const size_t column = index / layout->rows, row = index % layout->rows;
    return (Rect){layout->box.x + (PADDING + (double)column * COLUMN_WIDTH) * layout->unit,
                  layout->box.y + (PADDING + (double)row * ROW_HEIGHT) * layout->unit,
                  COLUMN_WIDTH * layout->unit, ROW_HEIGHT * layout->unit};
}

static bool find_entry_below(const Gui *gui, size_t *index) {
    const MenuLayout layout = layout_of(gui);
    for (*index = 0; *index < layout.count; ++*index) {
        if (rect_holds(entry_box(&layout, *index), gui->mouse.spot)) {
            return true;
        }
    }
    return false;
}

void menu_click(Gui *gui) {
    size_t index;
    if (!find_entry_below(gui, &index)) {
        return;
    }
    if (gui->toolbar.menu == MENU_EXAMPLES) {
        scene_file_open(gui, example_at(gui->toolbar.examples, index));
    } else if (gui->toolbar.menu == MENU_MATERIAL) {
        const MaterialChoices choices = material_choices_for(gui_scenario(gui));
        tools_pick_material(gui, &choices.items[index]);
    } else {
        tools_choose(gui, tool_at(gui->toolbar.menu, index));
    }
}

ExampleSummary menu_hint(const Gui *gui) {
    const Menu menu = gui->toolbar.menu;
    ExampleSummary hint = {0};
    size_t index;
    if (!find_entry_below(gui, &index)) {
        return hint;
    }
    if (menu == MENU_EXAMPLES && index > 0) {
        return example_summary(example_at(gui->toolbar.examples, index));
    }
    snprintf(hint.text, sizeof hint.text, "%s",
             menu == MENU_EXAMPLES   ? "Start again from nothing."
             : menu == MENU_MATERIAL ? material_choices_for(gui_scenario(gui)).items[index].hint
                                     : tool_facts(tool_at(menu, index))->hint);
    return hint;
}

typedef struct {
    char label[LIMIT_NAME_BYTES + 1];
    Icon icon;
    Color color;
    bool has_icon, is_current;
} MenuEntry;

static MenuEntry entry_at(const Gui *gui, const Theme *theme, size_t index) {
    const Menu menu = gui->toolbar.menu;
    MenuEntry entry = {.has_icon = menu != MENU_EXAMPLES};
    if (menu == MENU_EXAMPLES) {
        const BuiltInFile *example = example_at(gui->toolbar.examples, index);
        snprintf(entry.label, sizeof entry.label, "%.*s",
                 index ? (int)example_name_length(example) : INT_MAX,
                 index ? example->name : "empty scene");
    } else if (menu == MENU_MATERIAL) {
        const MaterialChoice choice = material_choices_for(gui_scenario(gui)).items[index];
        const MaterialChoice current = tools_material(gui);
        snprintf(entry.label, sizeof entry.label, "%s", material_choice_label(&choice));
        entry.icon = ICON_SWATCH;
        entry.color = choice.color;
        entry.is_current = strcmp(choice.name, current.name) == 0;
    } else {
        const Tool tool = tool_at(menu, index);
        snprintf(entry.label, sizeof entry.label, "%s", tool_facts(tool)->label);
        entry.icon = (Icon)tool;
        entry.color = menu == MENU_SOURCE ? theme->source : theme->monitor;
        entry.is_current = tool == gui->toolbar.tools.tool;
    }
    for (char *gap = entry.label; (gap = strchr(gap, '_'));) {
        *gap = ' ';
    }
    entry.label[0] = (char)toupper((unsigned char)entry.label[0]);
    return entry;
}

void menu_draw(const Gui *gui, const Drawing *drawing) {
    if (!gui->toolbar.menu) {
        return;
    }
    const MenuLayout layout = layout_of(gui);
    const Theme *theme = drawing->theme;
    const double unit = layout.unit;
    draw_card(drawing, layout.box);
    for (size_t k = 0; k < layout.count; k++) {
        const MenuEntry entry = entry_at(gui, theme, k);
        const Rect box = entry_box(&layout, k);
        const double y = box.y + box.height / 2, indent = (entry.has_icon ? 38 : 10) * unit;
        if (rect_holds(box, gui->mouse.spot)) {
            canvas_box(drawing->canvas, box, 5 * unit, theme_accent(theme), 0.26);
        }
        if (entry.has_icon) {
            icon_draw(drawing->canvas, entry.icon, (Spot){box.x + 19 * unit, y}, 20 * unit,
                      entry.color);
        }
        draw_text_within(drawing->canvas, (Spot){box.x + indent, y}, box.width - indent,
                         (TextStyle){13 * unit, theme->ink, ALIGN_LEFT, entry.is_current},
                         entry.label);
    }
}
