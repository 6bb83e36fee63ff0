"""Uses the window's toolbar, whose layout this restates."""

BUTTONS = [
    *("Explore", "Select", "Wall", "Slit", "Block", "Disc", "Polygon", "Material"),
    *("Source", "Monitor", "Delete", "Undo", "Redo", "Sliders", "Open", "Save"),
]
GROUP_STARTS = (2, 8, 10, 13)
SOURCES = ["Flat wave", "Beam", "Point source", "Line source", "Plane wave"]
MONITORS = ["Screen", "Probe", "Power meter", "Field map"]


def unit_of(width, height):
    return max(min(width / 900, height / 720), min(0.75, width / 420, height / 260))


class Toolbar:
    """For a window that holds one row of buttons. Places are in the unit of `domain`."""

    def __init__(self, window, domain=(12, 8)):
        self.window, self.domain = window, domain
        self.width, self.height = window.size
        self.unit = max(unit_of(self.width, self.height), min(1, self.width / 828))
        self.top = round(80 * self.unit)
        self.has_plots = False

    def left_of(self, label):
        index = BUTTONS.index(label)
        width = min((self.width - 44 * self.unit) / 16, 64 * self.unit)
        return index * width + (4 + 9 * sum(index >= k for k in GROUP_STARTS)) * self.unit

    def push(self, label):
        self.window.click(self.left_of(label) + 24 * self.unit, 24 * self.unit)

    def pick(self, label, row):
        self.push(label)
        self.window.click(self.left_of(label) + 60 * self.unit, self.row_at(row))

    def row_at(self, row):
        return self.top + (23 + 30 * row) * self.unit

    def take(self, tool):
        if tool in SOURCES:
            self.pick("Source", SOURCES.index(tool))
        elif tool in MONITORS:
            self.pick("Monitor", MONITORS.index(tool))
        else:
            self.push(tool)

    def open(self, index, count):
        """Entry 0 is the empty scene, and `count` includes it."""
        columns = -(-count // 14)
        column, row = divmod(index, -(-count // columns))
        left = min(self.left_of("Open"), self.width - (180 * columns + 14) * self.unit)
        self.push("Open")
        self.window.click(left + (90 + 180 * column) * self.unit, self.row_at(row))

    def place(self, x, y):
        outer = unit_of(self.width, self.height)
        width = self.width - self.has_plots * round(min(340 * outer, 0.4 * self.width))
        height = self.height - self.top - round(28 * outer)
        unit = unit_of(width, height)
        across, up = width - 136 * unit, height - 82 * unit
        scale = min(across / self.domain[0], up / self.domain[1])
        middle = 20 * unit + across / 2 - 0.5, self.top + 42 * unit + up / 2 - 0.5
        return middle[0] + scale * x, middle[1] - scale * y

    def click(self, x, y):
        self.window.click(*self.place(x, y))

    def drag(self, start, end):
        self.window.drag(self.place(*start), self.place(*end))

    def type_name(self, name):
        self.window.wait_for_title("save as")
        self.window.xdotool("type", name)
        self.window.press("Return")

    def save(self, name):
        count = self.window.log.count("Saved ")
        self.push("Save")
        self.type_name(name)
        self.window.wait_for_log("Saved ", count + 1)
