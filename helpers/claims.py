"""A lecture's assert has its claim for a message, which reads oddly as an error. This says what it means."""

import sys
import traceback
from typing import Any


def explain_failed_claim(result: Any) -> None:
    error = result.error_in_exec
    if isinstance(error, AssertionError) and str(error):
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__") == "__main__":  # in a cell, and not in a library
            print(f"This claim no longer holds: “{error}”.")
            print("If you changed a setting, you have found where the claim ends. You can go on with the next cell.")


def watch_claims() -> None:
    if "IPython" in sys.modules and (shell := sys.modules["IPython"].get_ipython()):
        shell.events.register("post_run_cell", explain_failed_claim)
