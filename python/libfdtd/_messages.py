"""Messages about a scene, which has no file whose lines they could name."""

import os
import re


def name_sections(text: str, path: str, message: str) -> str:
    """Turns `FOLDER/lens.scene:12:` into `lens [shape rod]:`, and drops the temporary folder."""
    folder, file = os.path.split(path)
    if folder:
        message = message.replace(f"{folder}/", "")

    message = re.sub(r"(cannot stand beside '\w+') on line \d+", r"\1", message)

    def place(match: re.Match[str]) -> str:
        above = text.split("\n")[: int(match[1] or 0)]
        titles = [line for line in above if line.startswith("[")]
        return " ".join([file.removesuffix(".scene"), *titles[-1:]])

    return re.sub(rf"^{re.escape(file)}(?::(\d+))?(?=: )", place, message)
